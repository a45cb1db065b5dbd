/** Everything that a button or a key does. An action's name is also the phrase that labels it. */
import { find } from "./dom.js";
import * as exchange from "./import-export.js";
import { ask, showReading, toast } from "./messages.js";
import { send } from "./net/connection.js";
import { identify } from "./panels/identity.js";
import { hint, movesInATurn } from "./panels/opponent.js";
import { makeRoom, showTab, togglePanel } from "./panels/tabs.js";
import { askForGeneration, changeSpeed } from "./panels/transport.js";
import { language, say, switchLanguage, switchTheme } from "./preferences.js";
import { adjust, announce, isSolid, lab, settings } from "./state.js";
import { camera } from "./views/camera.js";
import { flatControls, middleOfView } from "./views/flat-input.js";
import { volumeControls } from "./views/volume.js";

/** @import {Status} from "./types.js" */
/**
 * @typedef {object} Action
 * @property {() => unknown} run
 * @property {string[]} [keys] The first is the one shown.
 * @property {string | ((status: Status) => string)} [icon] Without one, its button shows its label.
 * @property {(status: Status) => string} [label] Another phrase, where that depends on the status.
 * @property {(status: Status) => unknown} [enabled]
 * @property {(status: Status) => boolean} [pressed]
 */

export const view = () => (isSolid() ? volumeControls : flatControls);

const busy = (/** @type {Status | null} */ status) => Boolean(status?.playing || status?.goal);
const editable = (/** @type {Status} */ status) => !status.game;
const flat = (/** @type {Status} */ status) => !status.game && !isSolid();
const started = (/** @type {Status} */ status) => status.generation !== status.firstGeneration;

/** @param {typeof lab.tool} name @param {string} key @returns {Action} */
function tool(name, key) {
  const run = () => {
    lab.tool = name;
    if (name !== "select" && name !== "pan" && lab.status?.selection) send("select", { corners: null });
    announce("status");
  };
  const enabled = name === "select" ? flat : name === "pan" ? () => !isSolid() : editable;
  return { run, keys: [key], icon: name, enabled, pressed: () => lab.tool === name };
}

/** @param {string} volumeView @returns {Action} */
function showing(volumeView) {
  return { run: () => adjust({ volumeView }), pressed: () => settings.volumeView === volumeView };
}

/** @param {string} where */
function beginGame(where) {
  makeRoom();
  if (settings.volumeView === "projections") adjust({ volumeView: "cubes" });
  return send("begin_game", { where });
}

/** Two numbers, whose digits may be in groups as the lab shows them. `1,000` alone could be one or two. @param {string} text */
function coordinatesIn(text) {
  const plain = text
    .replaceAll("−", "-")
    .replace(/[()]|[xy]\s*[=:]?\s*/g, "")
    .trim();
  const separators = [/\s*;\s*/, /,\s+/, / {2,}/, / /, /,/];
  const parts = separators.map((separator) => plain.split(separator)).find((found) => found.length === 2) ?? [];
  const areNumbers = parts.every((part) => /^-?(0|[1-9]\d*|[1-9]\d{0,2}([,\s]\d{3})+)$/.test(part));
  const isOneNumber = /^-?\d{1,3}[,\u00a0\u202f]\d{3}$/.test(plain);
  return parts.length && areNumbers && !isOneNumber ? parts.map((part) => part.replace(/[,\s]/g, "")) : null;
}

async function askForPlace() {
  const answer = await ask(say("whichPlace"), "0, 0");
  const cell = answer === null ? null : coordinatesIn(answer);
  if (cell) camera.centreOn({ min: cell, max: cell });
  else if (answer !== null) toast(say("badPlace"), { error: true });
  adjust({ follow: false });
}

async function showAbout() {
  const page = await (await fetch(`about.${language()}.html`)).text();
  showReading(...new DOMParser().parseFromString(page, "text/html").body.childNodes);
}

function selectAll() {
  actions.select.run();
  return send("select_all");
}

function search() {
  showTab("library");
  find("#search").focus();
}

/** @type {Record<string, Action>} */
export const actions = {
  play: {
    run: () => send(busy(lab.status) ? "pause" : "play"),
    keys: ["Enter"],
    icon: (status) => (busy(status) ? "pause" : "play"),
    label: (status) => (busy(status) ? "pause" : "play"),
    enabled: editable,
  },
  playOn: { run: () => send("play") },
  step: { run: () => send("step", { by: 1 }), keys: ["Space"], icon: "step", enabled: editable },
  back: { run: () => send("step", { by: -movesInATurn() }), keys: ["B"], icon: "back", enabled: started },
  reset: { run: () => send("reset"), keys: ["R"], icon: "reset", enabled: (status) => status.canReset },
  goTo: { run: askForGeneration, keys: ["G"], enabled: editable },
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
  place: { run: askForPlace, icon: "place" },
  showCubes: showing("cubes"),
  showProjections: showing("projections"),
  showSheets: showing("sheets"),
  showDiagonal: showing("diagonal"),

  draw: tool("draw", "D"),
  rub: tool("rub", "E"),
  select: tool("select", "S"),
  pan: tool("pan", "H"),
  pressCursor: { run: () => view().pressCursor(), keys: ["X"] },
  undo: { run: () => send("undo"), keys: ["Ctrl+Z"], icon: "undo", enabled: (status) => status.canUndo },
  redo: {
    run: () => send("redo"),
    keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
    icon: "redo",
    enabled: (status) => status.canRedo,
  },
  selectAll: { run: selectAll, keys: ["Ctrl+A"], icon: "all", enabled: flat },
  deselect: {
    run: () => send("select", { corners: null }),
    keys: ["Escape"],
    icon: "close",
    enabled: (status) => status.selection,
  },
  copy: { run: exchange.copy, keys: ["Ctrl+C"], icon: "copy" },
  cut: {
    run: async () => (await exchange.copy()) && send("erase"),
    keys: ["Ctrl+X"],
    icon: "cut",
    enabled: (status) => status.selection,
  },
  paste: { run: exchange.paste, keys: ["Ctrl+V"], icon: "paste", enabled: editable },
  erase: {
    run: () => send("erase"),
    keys: ["Delete"],
    icon: "erase",
    label: (status) => (status.selection ? "erase" : "clear"),
    enabled: editable,
  },
  fill: {
    run: () =>
      send("fill", { density: isSolid() ? 0.2 : 0.4, seed: Date.now(), centre: isSolid() ? null : middleOfView() }),
    keys: ["N"],
    icon: "fill",
    enabled: editable,
  },
  invert: { run: () => send("invert", { state: lab.ink }), keys: ["I"], icon: "invert", enabled: flat },
  rotate: { run: () => send("rotate", { turns: 1 }), keys: [">", "."], icon: "rotate", enabled: flat },
  flipX: { run: () => send("flip", { axis: "x" }), keys: ["M"], icon: "flip-x", enabled: flat },
  flipY: { run: () => send("flip", { axis: "y" }), keys: ["W"], icon: "flip-y", enabled: flat },

  identify: { run: identify, keys: ["Q"], icon: "identify", enabled: (status) => status.population !== "0" },
  labelObjects: { run: () => adjust({ labels: !settings.labels }), keys: ["L"], pressed: () => settings.labels },

  gameInVolume: { run: () => beginGame("volume") },
  gameOnChessboard: { run: () => beginGame("chessboard") },
  gameHere: { run: () => beginGame("here"), enabled: ({ world, game }) => world.named && world.colours === 2 && !game },
  hint: { run: hint, enabled: ({ game }) => game?.turn },
  leaveGame: { run: () => send("leave_game") },

  open: { run: exchange.showOpenDialog, keys: ["Ctrl+O"], icon: "open" },
  save: { run: exchange.showSaveDialog, keys: ["Ctrl+S"], icon: "save" },
  link: { run: exchange.shareLink, icon: "link" },
  search: { run: search, keys: ["/"] },
  language: { run: switchLanguage },
  theme: { run: switchTheme, icon: "theme" },
  about: { run: showAbout, icon: "about" },
  panel: { run: togglePanel, icon: "panel", pressed: () => !find("#panel").hidden },
};
