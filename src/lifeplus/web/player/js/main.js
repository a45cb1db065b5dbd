/**
 * One player. Each element runs this module and its imports afresh, except for the modules that `bundle.mjs` shares.
 */
import { beginGame, boardActions, canBeginGame } from "../../page/js/board-actions.js";
import { toClipboard } from "../../page/js/clipboard.js";
import { showIf, wireControls } from "../../page/js/controls.js";
import { find, findAll, make } from "../../page/js/dom.js";
import { showReading } from "../../page/js/messages.js";
import { exhibitOf, titleOf, worldText } from "../../page/js/panels/phrases.js";
import { applyLook, language, say } from "../../page/js/preferences.js";
import { adjust, announce, isSolid, lab, on, reducedMotion, settings, watch } from "../../page/js/state.js";
import { camera } from "../../page/js/views/camera.js";
import { fit } from "../../page/js/views/flat.js";
import { open, present, send } from "./session.js";

/** @import {Action} from "../../page/js/board-actions.js" */
/** @import {Box, Status} from "../../page/js/types.js" */
/** @import {Engine} from "./engine/stepping.js" */
/** @import {PatternData} from "./types.js" */

/** Beside or below the cubes, narrower sheets have squares too small for a finger. */
const LEAST_WIDTH_OF_SHEETS = 420;

/** Returns the title. The lab calls an unnamed pattern the user's own, but a player does not. @param {Status} status */
function title(status) {
  return status.name || status.game ? titleOf(status) : say("pattern");
}

async function rle() {
  return /** @type {string | undefined} */ ((await send("copy")).answer);
}

async function copy() {
  const text = await rle();
  if (text) await toClipboard(text, say("copied"));
}

function beginGameHere() {
  if (isSolid() && find("#sheets").clientWidth < LEAST_WIDTH_OF_SHEETS) adjust({ volumeView: "sheets" });
  return beginGame("here");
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
  activeGame: { run: beginGameHere, enabled: canBeginGame },
  aboutPattern: { run: showAbout, icon: "about" },
};

/**
 * Until the user moves the view, this fits the pattern after a resize, and follows a pattern that has travelled away.
 */
function keepInView() {
  /** The camera as it was last fitted, or null once it follows the pattern. @type {string | null} */
  let fitted = JSON.stringify(camera);
  const start = lab.status?.bounds;
  const isApart = (/** @type {Box} */ a, /** @type {Box} */ b) =>
    a.min.some((at, axis) => Number(at) > Number(b.max[axis]) || Number(a.max[axis]) < Number(b.min[axis]));
  const isLeftAlone = () => !isSolid() && fitted === JSON.stringify(camera) && !lab.status?.isEdited;
  new ResizeObserver(() => {
    if (!isLeftAlone() || !find("#stage").clientWidth) return;
    fit(true);
    fitted = JSON.stringify(camera);
  }).observe(find("#stage"));
  on(["status"], () => {
    const { bounds, world } = /** @type {Status} */ (lab.status);
    if (!start || !bounds || !world.size.includes(null) || !isApart(start, bounds) || !isLeftAlone()) return;
    fitted = null;
    adjust({ follow: true });
  });
}

on(["status"], () => {
  if (lab.status?.game) lab.tool = "draw"; // a click is then a move
});
// During a game, the message about whose turn it is replaces the speed slider, so that it covers no squares.
watch(
  (status) => Boolean(status.game),
  (status) => {
    showIf(find("#pace"), !status.game);
    find(status.game ? "#pace" : "#preview").after(find("#ending"));
  },
);
watch(
  (status) => [titleOf(status), Boolean(canBeginGame(status))],
  (status) => {
    find("#title").textContent = title(status);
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
  keepInView();
  return {
    send,
    present,
    rle,
    applyLook,
    autoplay: () => reducedMotion || lab.status?.game || send("play"),
    focus: () => find("#stage").focus({ preventScroll: true }),
  };
}
