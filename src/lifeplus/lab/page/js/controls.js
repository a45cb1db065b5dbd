/** Wiring actions to buttons and keys, and showing only the controls that apply. */
import { actions, view } from "./actions.js";
import { find, findAll, icon, make, takesText } from "./dom.js";
import { showReading } from "./messages.js";
import { chooseInk } from "./panels/inks.js";
import { say } from "./preferences.js";
import { isSolid, lab, on, watch } from "./state.js";

/** @import {Status} from "./types.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** For keyboards whose letters are not Latin. @type {Record<string, string>} */
const KEYS_BY_PLACE = { BracketLeft: "[", BracketRight: "]", Period: "." };

actions.keys = { run: showKeys, keys: ["?"], icon: "keys" };

function showKeys() {
  const keyed = Object.entries(actions).flatMap(([name, { keys }]) => (keys ? [[keys[0], name]] : []));
  const rows = [...keyed, ["← ↑ → ↓", "arrows"], ["Shift + ← ↑ → ↓", "moveCursor"], ["1 – 9", "chooseInk"]];
  const list = rows.flatMap(([key, phrase]) => [make("dt", {}, make("kbd", {}, key)), make("dd", {}, say(phrase))]);
  showReading(make("h2", {}, say("keys")), make("p", {}, say("pointerHelp")), make("dl", {}, ...list));
}

/** As `Action.keys` spells it. @param {KeyboardEvent} event */
function spelling({ key, code, ctrlKey, metaKey, shiftKey }) {
  const foreign = /^\p{L}$/u.test(key) && !/[a-z]/i.test(key);
  const own = foreign ? (KEYS_BY_PLACE[code] ?? code.replace("Key", "")) : key;
  const name = own === " " ? "Space" : own.length === 1 ? own.toUpperCase() : own;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** Whether the key is for the control that has the focus, or for the browser. @param {KeyboardEvent} event @param {string} key */
function isHandledElsewhere({ target, altKey }, key) {
  if (altKey || key === "Ctrl+V" || document.querySelector("dialog[open]")) return true;
  if (key === "Ctrl+C" && getSelection()?.toString()) return true;
  if (!(target instanceof Element)) return false;
  if (takesText(target)) return true;
  if (key in ARROWS) return target.matches("input, select, [role=tab]");
  return (key === "Enter" || key === "Space") && target.matches("button, select, [type=checkbox]");
}

document.addEventListener("keydown", (event) => {
  const key = spelling(event);
  const action = Object.values(actions).find(({ keys }) => keys?.includes(key));
  if (!lab.status || isHandledElsewhere(event, key)) return;
  if (key in ARROWS) view()[event.shiftKey ? "moveCursor" : "arrow"](ARROWS[key]);
  else if (/^[1-9]$/.test(key)) chooseInk(Number(key));
  else if (!action) return;
  else if (action.enabled ? action.enabled(lab.status) : true) action.run();
  event.preventDefault();
});

// After a click, Enter and Space go on playing and stepping, and do not press the same control again.
document.addEventListener(
  "click",
  ({ target, detail }) => {
    const control = target instanceof Element && target.closest("button, [type=checkbox], .switch");
    if (detail && control && !control.closest("dialog")) find("#stage").focus();
  },
  true,
);

for (const button of /** @type {HTMLButtonElement[]} */ (findAll("[data-action]"))) {
  const name = button.dataset.action ?? "";
  const action = actions[name];
  const appearance = (/** @type {Status} */ status) => ({
    picture: typeof action.icon === "function" ? action.icon(status) : action.icon,
    label: say(action.label?.(status) ?? name),
  });
  button.addEventListener("click", action.run);
  watch(appearance, (status) => {
    const { picture, label } = appearance(status);
    const words = !picture || button.matches(".worded, .titled") ? [make("span", {}, label)] : [];
    button.replaceChildren(...(picture ? [icon(picture)] : []), ...words);
    Object.assign(button, { ariaLabel: label, title: action.keys ? `${label} (${action.keys[0]})` : label });
  });
  on(["status"], () => {
    if (lab.status && action.enabled) button.disabled = !action.enabled(lab.status);
    if (lab.status && action.pressed) button.ariaPressed = String(action.pressed(lab.status));
  });
}

on(["status"], () => {
  if (isSolid() && (lab.tool === "select" || lab.tool === "pan")) lab.tool = "draw";
  /** @type {Record<string, unknown>} */
  const states = {
    flat: !isSolid(),
    solid: isSolid(),
    game: lab.status?.game,
    offline: !lab.online,
    unsaved: lab.unsaved,
    selecting: !isSolid() && !lab.status?.game && (lab.tool === "select" || lab.status?.selection),
  };
  for (const element of findAll("[data-when]")) element.hidden = !states[element.dataset.when ?? ""];
});
