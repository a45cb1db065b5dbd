/** Choosing the colour or the state that drawing gives to cells. */
import { chip, find, make } from "../dom.js";
import { showReading } from "../messages.js";
import { language, say } from "../preferences.js";
import { announce, lab, watch } from "../state.js";
import { CHIPS, stateColour } from "../views/palette.js";
import { drawsShapes } from "../views/shapes.js";
import { stateInRussian } from "../words/state-names.js";

/** @import {World} from "../types.js" */

const topState = (/** @type {World} */ { colours, states }) => Math.max(colours, states - 1);

/** @param {number} ink */
export function chooseInk(ink) {
  if (!lab.status || ink > topState(lab.status.world)) return;
  Object.assign(lab, { ink, tool: drawsShapes() ? lab.tool : "draw" });
  announce("status");
}

/** @param {World} world @param {number} state */
function stateName({ stateNames }, state) {
  const name = stateNames?.[state] ?? "";
  return language() === "ru" ? stateInRussian(name) : name;
}

/** @param {number} state */
function swatch(state) {
  const element = make("i", { className: "swatch" });
  element.style.background = stateColour(state);
  return element;
}

/** @param {World} world */
function showStates(world) {
  const buttons = Array.from({ length: world.states - 1 }, (_, k) => {
    const properties = { ariaPressed: String(lab.ink === k + 1), onclick: () => chooseInk(k + 1) };
    return make("button", { type: "submit", ...properties }, swatch(k + 1), `${k + 1} ${stateName(world, k + 1)}`);
  });
  showReading(make("h2", {}, say("chooseState")), make("div", { id: "states" }, ...buttons));
}

/** @param {World} world */
function stateButton(world) {
  const title = [say("state", { n: lab.ink }), stateName(world, lab.ink)].filter(Boolean).join(": ");
  return make("button", { type: "button", title, ariaLabel: title, onclick: () => showStates(world) }, swatch(lab.ink));
}

/** @param {string} name @param {number} k */
function colourButton(name, k) {
  const [ariaLabel, ariaPressed] = [say(name), String(lab.ink === k + 1)];
  const properties = { title: `${ariaLabel} (${k + 1})`, ariaLabel, ariaPressed, onclick: () => chooseInk(k + 1) };
  return make("button", { type: "button", ...properties }, chip(name));
}

watch(
  ({ world, game }) => [world.text, world.palette?.[lab.ink], lab.ink, Boolean(game)],
  ({ world, game }) => {
    if (lab.ink > topState(world)) lab.ink = 1;
    const colours = CHIPS.slice(0, world.colours > 1 && !game ? world.colours : 0);
    find("#inks").replaceChildren(...(world.states > 2 ? [stateButton(world)] : colours.map(colourButton)));
  },
);
