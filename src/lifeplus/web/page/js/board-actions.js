/** The buttons and keys that the lab and the player both have. An action's name is also the phrase that labels it. */
import { find } from "./dom.js";
import { send } from "./net/connection.js";
import { askForGeneration, changeSpeed } from "./panels/transport.js";
import { switchLanguage, switchTheme } from "./preferences.js";
import { adjust, announce, isSolid, lab, next, settings } from "./state.js";
import { chosenOpponent, movesInATurn } from "./turns.js";
import { flatControls } from "./views/flat-input.js";
import { dismissPreview, shownPreview } from "./views/move-preview.js";
import { volumeControls } from "./views/volume.js";

/** @import {Status} from "./types.js" */
/**
 * @typedef {object} Action
 * @property {() => unknown} run
 * @property {string[]} [keys] The first key is the one that tooltips and the list of keys show.
 * @property {string | ((status: Status) => string)} [icon] Without an icon, the action's button shows its label.
 * @property {(status: Status) => string} [label] Gives the label's phrase, for an action whose label depends on the
 *   status.
 * @property {(status: Status) => unknown} [enabled]
 * @property {(status: Status) => boolean} [pressed]
 */

export const view = () => (isSolid() ? volumeControls : flatControls);

const busy = (/** @type {Status | null} */ status) => Boolean(status?.playing || status?.goal);
export const editable = (/** @type {Status} */ status) => !status.game;
/** At the first generation the server tries to wind the ships back, and says so if it cannot. */
const hasPast = (/** @type {Status} */ status) =>
  status.generation !== status.firstGeneration || (editable(status) && status.population !== "0");

/** @param {typeof lab.tool} name @param {string} key @returns {Action} */
export function tool(name, key) {
  const run = () => {
    lab.tool = name;
    if (name !== "select" && name !== "pan" && lab.status?.selection) send("select", { corners: null });
    announce("status");
  };
  const enabled = name === "pan" ? () => !isSolid() : editable;
  return { run, keys: [key], icon: name, enabled, pressed: () => lab.tool === name };
}

/** @param {string} volumeView @returns {Action} */
function showing(volumeView) {
  return { run: () => adjust({ volumeView }), pressed: () => settings.volumeView === volumeView };
}

/** @param {Status} status */
export const canBeginGame = ({ world, game }) => world.named && world.colours === 2 && !game;

/** Whether the cubes would leave the sheets of a game squares that are large enough for a finger. */
function hasRoomForCubes() {
  const { clientWidth, clientHeight } = find("#stage");
  return clientHeight >= (clientWidth < 600 ? 560 : 320);
}

/** @param {string} where */
export function beginGame(where) {
  if (settings.volumeView === "cubes" || settings.volumeView === "projections")
    adjust({ volumeView: hasRoomForCubes() ? "cubes" : "sheets" });
  return send("begin_game", { where, opponent: chosenOpponent() });
}

async function reset() {
  if ((await send("reset")).error) return;
  if (lab.frame?.status.generation !== lab.status?.generation) await next("frame");
  announce("reset");
}

/** @type {Record<string, Action>} */
export const boardActions = {
  play: {
    run: () => send(busy(lab.status) ? "pause" : "play"),
    keys: ["Enter"],
    icon: (status) => (busy(status) ? "pause" : "play"),
    label: (status) => (busy(status) ? "pause" : "play"),
    enabled: editable,
  },
  playOn: { run: () => send("play") },
  step: { run: () => send("step", { by: 1 }), keys: ["Space"], icon: "step", enabled: editable },
  back: { run: () => send("step", { by: -movesInATurn() }), keys: ["B"], icon: "back", enabled: hasPast },
  reset: { run: reset, keys: ["R"], icon: "reset", enabled: (status) => status.canReset },
  goTo: { run: askForGeneration, keys: ["G"], enabled: editable },
  stop: {
    run: () => (shownPreview() ? dismissPreview() : send("pause")),
    keys: ["Escape"],
    enabled: (status) => status.goal || shownPreview(),
  },
  faster: { run: () => changeSpeed(1), keys: ["+", "="] },
  slower: { run: () => changeSpeed(-1), keys: ["-", "_"] },

  zoomIn: { run: () => view().zoom(1), keys: ["]"], icon: "plus" },
  zoomOut: { run: () => view().zoom(-1), keys: ["["], icon: "minus" },
  fit: { run: () => view().fit(), keys: ["F"], icon: "fit" },
  follow: {
    run: () => adjust({ follow: !settings.follow }),
    keys: ["T"],
    icon: "follow",
    pressed: () => settings.follow,
  },
  showCubes: showing("cubes"),
  showProjections: showing("projections"),
  showSheets: showing("sheets"),
  showDiagonal: showing("diagonal"),

  draw: tool("draw", "D"),
  rub: tool("rub", "E"),
  pan: tool("pan", "H"),
  pressCursor: { run: () => view().pressCursor(), keys: ["X"] },
  undo: { run: () => send("undo"), keys: ["Ctrl+Z"], icon: "undo", enabled: (status) => status.canUndo },
  redo: {
    run: () => send("redo"),
    keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
    icon: "redo",
    enabled: (status) => status.canRedo,
  },
  erase: {
    run: () => send("erase"),
    keys: ["Delete"],
    icon: "erase",
    label: (status) => (status.selection ? "erase" : "clear"),
    enabled: editable,
  },

  leaveGame: { run: () => send("leave_game") },
  language: { run: switchLanguage },
  theme: { run: switchTheme, icon: "theme" },
};
