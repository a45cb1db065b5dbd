/**
 * One player. Each element runs this module and its imports afresh, except for the modules that `bundle.mjs` shares.
 */
import { beginGame, boardActions, canBeginGame } from "../../page/js/board-actions.js";
import { toClipboard } from "../../page/js/clipboard.js";
import { showIf, wireControls } from "../../page/js/controls.js";
import { find, findAll, make } from "../../page/js/dom.js";
import { showReading } from "../../page/js/messages.js";
import { exhibitOf, shortened, titleOf, worldText } from "../../page/js/panels/phrases.js";
import { applyLook, language, say } from "../../page/js/preferences.js";
import { adjust, announce, isSolid, lab, on, reducedMotion, settings, watch } from "../../page/js/state.js";
import { isFitted } from "../../page/js/views/flat.js";
import { open, present, send } from "./session.js";
import { showLabels } from "./signal-labels.js";

/** @import {Action} from "../../page/js/board-actions.js" */
/** @import {Box, Status} from "../../page/js/types.js" */
/** @import {Engine} from "./engine/stepping.js" */
/** @import {PatternData} from "./types.js" */

/** Returns the title. The lab calls an unnamed pattern the user's own, but a player does not. @param {Status} status */
function title(status) {
  return status.name || status.game ? titleOf(status) : say("pattern");
}

async function rle() {
  return /** @type {string | undefined} */ ((await send("copy")).answer);
}

function copy() {
  return toClipboard(rle().then((text) => (text ? { text, confirmation: "copied" } : undefined)));
}

function showAbout() {
  const status = /** @type {Status} */ (lab.status);
  const about = exhibitOf(status)?.about[language()] ?? status.comments;
  const game = status.world.named && status.world.colours === 2 ? say("activeGameRules") : "";
  const paragraphs = [status.author, worldText(status.world), about, game].filter(Boolean);
  showReading(make("h2", {}, title(status)), ...paragraphs.map((text) => make("p", {}, String(text))));
}

/** @type {Record<string, Action>} */
const actions = {
  ...boardActions,
  copyRle: { run: copy, keys: ["Ctrl+C"], icon: "copy" },
  activeGame: { run: () => beginGame("here"), enabled: canBeginGame },
  aboutPattern: { run: showAbout, icon: "about" },
};

/** Switches Follow on when a pattern has travelled away from its start, unless the user has moved the view or drawn. */
function followIfItTravels() {
  const start = lab.status?.bounds;
  const isApart = (/** @type {Box} */ a, /** @type {Box} */ b) =>
    a.min.some((at, axis) => Number(at) > Number(b.max[axis]) || Number(a.max[axis]) < Number(b.min[axis]));
  on(["status"], () => {
    const { bounds, world, isEdited } = /** @type {Status} */ (lab.status);
    if (isSolid() || isEdited || settings.follow || !isFitted() || !world.size.includes(null)) return;
    if (start && bounds && isApart(start, bounds)) adjust({ follow: true });
  });
}

on(["status"], () => {
  if (lab.status?.game) lab.tool = "draw"; // a click is then a move
});
watch(
  (status) => [titleOf(status), Boolean(canBeginGame(status))],
  (status) => {
    find("#title").textContent = shortened(title(status));
    find("#world").textContent = worldText(status.world);
    showIf(find("[data-action=activeGame]"), canBeginGame(status));
  },
);

/**
 * Starts the player, and returns the functions that its element calls.
 * @param {Engine} engine
 * @param {PatternData} pattern
 */
export function start(engine, pattern) {
  for (const element of findAll("[data-lab-only]")) element.remove();
  Object.assign(lab.library, { patterns: pattern.exhibits, rules: engine.data.rules });
  Object.assign(settings, { speed: pattern.speed, volumeView: pattern.view ?? settings.volumeView });
  lab.tool = "pan";
  wireControls(actions);
  open(engine, pattern);
  applyLook();
  announce("opened");
  followIfItTravels();
  showLabels(pattern.labels ?? {});
  return {
    send,
    present,
    rle,
    applyLook,
    autoplay: () => reducedMotion || lab.status?.game || send("play"),
    focus: () => find("#stage").focus({ preventScroll: true }),
  };
}
