/** The buttons and keys that draw shapes and act on the selection. Where Golly's key is free, it is the one used. */
import { editable, tool } from "./board-actions.js";
import { find } from "./dom.js";
import { toast } from "./messages.js";
import { send } from "./net/connection.js";
import { say } from "./preferences.js";
import { announce, isSolid, lab } from "./state.js";
import { dropMark } from "./views/cursor-marks.js";
import { pickIn2D } from "./views/flat-input.js";
import { select } from "./views/selecting.js";
import { drawsShapes } from "./views/shapes.js";
import { pickOnSheets } from "./views/sheets.js";
import { sketch } from "./views/stroke.js";

/** @import {Action} from "./board-actions.js" */
/** @import {Status} from "./types.js" */

const PASTE_MODES = ["or", "xor", "and", "copy"];
const MENU_GAP = 4;

const tools = { select: tool("select", "S"), line: tool("line", "V"), rectangle: tool("rectangle", "O") };
const menu = find("#selection-menu");

const hasSelection = (/** @type {Status} */ status) => editable(status) && status.selection;
const inVolume = (/** @type {Status} */ status) => editable(status) && isSolid();
const shownShape = () => (lab.tool === "rectangle" ? "rectangle" : "line");
const pasteMode = () => lab.status?.pasteMode ?? lab.pasteMode;

/** Sets the mode of later pastes, and of the cells that float now. @param {string} mode */
function choosePasteMode(mode) {
  lab.pasteMode = mode;
  if (lab.status?.isFloating) send("paste_mode", { mode });
  announce("status");
}

function nextPasteMode() {
  choosePasteMode(PASTE_MODES[(PASTE_MODES.indexOf(pasteMode()) + 1) % PASTE_MODES.length]);
  toast(say(`${lab.pasteMode}ModeAbout`));
}

/** Stretches the selection from the first sheet to the last, or in open space through all that have cells. */
function selectThroughSheets() {
  const { selection, bounds, world } = /** @type {Status} */ (lab.status);
  if (!selection) return;
  const depth = BigInt(world.size[2] ?? 0);
  const { min, max } = bounds ?? selection;
  const sheets = depth ? [-(depth / 2n), (depth - 1n) / 2n] : [BigInt(min[2]), BigInt(max[2])];
  select([selection.min, selection.max].map(([x, y], end) => [BigInt(x), BigInt(y), sheets[end]]));
}

/** @param {() => unknown} run */
const withSelectingTool = (run) => () => {
  tools.select.run();
  return run();
};

/** @param {number} turns @param {string} axis */
const rotating = (turns, axis) => () => send("rotate", { turns, axis });
/** @param {number} sheets */
const movingBy = (sheets) => () => send("move", { by: [0, 0, sheets] });

/** @type {Record<string, Action>} */
export const editingActions = {
  ...tools,
  shape: {
    run: () => tools[lab.tool === "line" ? "rectangle" : "line"].run(),
    icon: shownShape,
    label: () => `${shownShape()}Button`,
    enabled: editable,
    pressed: drawsShapes,
  },
  selectAll: { run: withSelectingTool(() => send("select_all")), keys: ["Ctrl+A"], icon: "all", enabled: editable },
  pick: { run: withSelectingTool(() => (isSolid() ? pickOnSheets() : pickIn2D())), keys: ["P"], enabled: editable },
  deselect: {
    run: () => (sketch.isShown ? dropMark() : select(null)),
    keys: ["Escape"],
    icon: "close",
    enabled: (status) => status.selection || sketch.isShown,
  },
  shrink: { run: () => send("select_less"), keys: ["Shift+S"], enabled: hasSelection },
  throughSheets: { run: selectThroughSheets, enabled: hasSelection },
  eraseOutside: { run: () => send("erase_outside"), keys: ["Shift+Delete"], enabled: hasSelection },
  stepInside: { run: () => send("step_inside"), keys: ["Ctrl+Space"], enabled: hasSelection },
  invert: { run: () => send("invert", { state: lab.ink }), keys: ["I"], icon: "invert", enabled: editable },

  rotate: { run: rotating(1, "z"), keys: [">", "."], icon: "rotate", enabled: editable },
  rotateBack: { run: rotating(-1, "z"), keys: ["<", ","], enabled: editable },
  rotateX: { run: rotating(1, "x"), keys: ["J"], enabled: inVolume },
  rotateY: { run: rotating(1, "y"), keys: ["K"], enabled: inVolume },
  flipX: { run: () => send("flip", { axis: "x" }), keys: ["M"], icon: "flip-x", enabled: editable },
  flipY: { run: () => send("flip", { axis: "y" }), keys: ["W"], icon: "flip-y", enabled: editable },
  flipZ: { run: () => send("flip", { axis: "z" }), keys: ["Z"], enabled: inVolume },
  toEarlierSheet: { run: movingBy(-1), keys: ["PageUp"], enabled: (status) => isSolid() && hasSelection(status) },
  toLaterSheet: { run: movingBy(1), keys: ["PageDown"], enabled: (status) => isSolid() && hasSelection(status) },

  pasteMode: { run: nextPasteMode, keys: ["Shift+M"], enabled: editable },
  ...Object.fromEntries(
    PASTE_MODES.map((mode) => [
      `${mode}Mode`,
      { run: () => choosePasteMode(mode), pressed: () => pasteMode() === mode },
    ]),
  ),
  more: { run: placeMenu, icon: "more" },
};

/** Puts the menu below the selection's bar. The browser itself opens and closes it. */
function placeMenu() {
  const { bottom, right } = find("#selection-bar").getBoundingClientRect();
  menu.style.setProperty("--top", `${bottom + MENU_GAP}px`);
  menu.style.setProperty("--right", `${innerWidth - right}px`);
}

menu.addEventListener(
  "click",
  ({ target }) => target instanceof Element && target.closest("button") && menu.hidePopover(),
);
addEventListener("resize", () => menu.hidePopover());
