/** The pointer and the keyboard in the 2D view. */
import { find } from "../dom.js";
import { toast } from "../messages.js";
import { figure, say } from "../preferences.js";
import { adjust, isOnBoard, lab, on, pointAt, settings } from "../state.js";
import { camera } from "./camera.js";
import { cursorMovedTo, cursorPressedAt, dropMark } from "./cursor-marks.js";
import { boardOf, canvas, fit, overlay, repaint } from "./flat.js";
import { listenForGestures, sliding } from "./gestures.js";
import { squareName } from "./painting.js";
import { clickOrDrag, isSelected, moving, nudge, pickAt, selecting, selects } from "./selecting.js";
import { drawsShapes, shaping } from "./shapes.js";
import { clickCell, stateAt } from "./stroke.js";

/** @import {Drag} from "./gestures.js" */

const PIXELS_PER_ARROW = 60;
const ZOOM_TO_SEE_A_CELL = 3;

/** @type {number[] | null} */
let hovered = null;

export function middleOfView() {
  return camera.cellAt([camera.width / 2, camera.height / 2]).map(String);
}

/** Returns where a paste goes: at the keyboard's cursor, under the pointer, or else in the middle of the screen. */
export function pasteCentreIn2D() {
  return (overlay.cursor ?? camera.cellAt(hovered ?? [camera.width / 2, camera.height / 2])).map(String);
}

/** @param {number} right @param {number} down */
function pan(right, down) {
  if (settings.follow && (right || down)) adjust({ follow: false });
  camera.pan(right, down);
  repaint();
}

/** @param {number} doublings @param {number[]} [pixel] */
function zoom(doublings, pixel) {
  camera.zoomBy(doublings * Math.max(1, -camera.zoom / 24), pixel); // astronomical distances go faster
  // Follow keeps the whole pattern in view, so it would undo a zoom that leaves the pattern little room.
  const bounds = settings.follow && doublings > 0 && lab.status?.bounds;
  if (bounds && camera.zoomToHold(bounds, 0.5) < camera.zoom) adjust({ follow: false });
  repaint();
}

/** Shows a cell from near enough to see it, and puts the keyboard's cursor on it. @param {bigint[]} cell */
export function goToCell(cell) {
  const box = { min: cell.map(String), max: cell.map(String) };
  if (lab.status && !isOnBoard(cell)) {
    const { min, max } = boardOf(lab.status.world, box);
    const [first, last] = [min, max].map((corner) => `(${corner.join(", ")})`);
    return void toast(say("placeOffBoard", { first, last }), { error: true });
  }
  camera.zoom = Math.max(camera.zoom, ZOOM_TO_SEE_A_CELL);
  camera.centreOn(box);
  overlay.cursor = cell;
  showPlace(cell);
  adjust({ follow: false });
}

/** Picks up the object at the keyboard's cursor, or else under the pointer. */
export function pickIn2D() {
  pickAt(pasteCentreIn2D().map(BigInt), camera.cellPixels);
}

/** @param {number[]} pixel */
function beginSelecting(pixel) {
  const start = camera.cellAt(pixel);
  if (isSelected(start)) return moving((to) => camera.cellAt(to).map((at, axis) => at - start[axis]));
  const box = selecting((to) => [start, camera.cellAt(to)]);
  return clickOrDrag(pixel, () => pickAt(start, camera.cellPixels), box);
}

/**
 * Pans, since cells smaller than a pixel cannot be aimed at. A click tells the user to zoom in.
 * @param {number[]} start
 * @returns {Drag}
 */
function panningInsteadOfDrawing(start) {
  let distance = 0;
  const drag = sliding(start, (right, down) => {
    distance += Math.hypot(right, down);
    pan(right, down);
  });
  return { ...drag, end: () => void (distance < 4 && toast(say("zoomInToDraw"))) };
}

/** @param {number[]} pixel @param {PointerEvent} event @returns {Drag | null} */
function begin(pixel, event) {
  const cell = camera.cellAt(pixel);
  overlay.cursor = null;
  dropMark();
  pointAt(cell);
  if (lab.tool === "explain") return sliding(pixel, pan);
  // A view that followed the pattern would move under the pointer.
  if (event.button === 0 && lab.tool !== "pan" && settings.follow) adjust({ follow: false });
  if (selects(event)) return beginSelecting(pixel);
  if (event.button !== 0 || lab.tool === "pan") return sliding(pixel, pan);
  if (camera.zoom < 0) return panningInsteadOfDrawing(pixel);
  if (drawsShapes()) return shaping(cell, (to) => camera.cellAt(to));
  const stroke = clickCell(cell, stateAt(cell));
  return stroke && { move: (to) => stroke.lineTo(camera.cellAt(to)), end: () => stroke.flush() };
}

/** @param {bigint[] | null} cell */
function showPlace(cell) {
  pointAt(cell);
  const world = lab.status?.world;
  const sides = world?.size.map(Number) ?? [];
  const place = cell?.map((at, axis) => Number(at) + Math.floor(sides[axis] / 2));
  const named = world?.named && place?.every((at, axis) => at >= 0 && at < sides[axis]);
  const numbers = cell ? `x ${figure(cell[0], 19)}  y ${figure(cell[1], 19)}` : "";
  find("#pointer").textContent = named && place ? `${squareName(place, sides[1])}  ${numbers}` : numbers;
}

function showCursor() {
  const movable = lab.tool === "select" && hovered && isSelected(camera.cellAt(hovered));
  const pans = lab.tool === "pan" || (lab.tool !== "select" && camera.zoom < 0);
  canvas.style.cursor = lab.tool === "explain" ? "help" : movable ? "move" : pans ? "grab" : "crosshair";
}

/** What the keys that 2D and 3D share do in the 2D view. */
export const flatControls = {
  zoom,
  fit,
  /** @param {number[]} direction */
  arrow([right, down]) {
    if (!nudge([right, down])) pan(-right * PIXELS_PER_ARROW, -down * PIXELS_PER_ARROW);
  },
  /** @param {number[]} direction */
  moveCursor(direction) {
    const from = overlay.cursor ?? camera.cellAt([camera.width / 2, camera.height / 2]);
    overlay.cursor = from.map((at, axis) => at + BigInt(overlay.cursor ? direction[axis] : 0));
    cursorMovedTo(overlay.cursor);
    const [x, y] = camera.pixelOf(overlay.cursor);
    const outside = x < 0 || y < 0 || x + camera.cellPixels > camera.width || y + camera.cellPixels > camera.height;
    if (outside) pan(camera.width / 2 - x, camera.height / 2 - y);
    showPlace(overlay.cursor);
    repaint();
  },
  /** Draws at the cursor. For a selection or a shape, it marks one corner and then the other. */
  pressCursor() {
    const cell = overlay.cursor;
    if (!cell) return flatControls.moveCursor([0, 0]);
    cursorPressedAt(cell);
    repaint();
  },
};

listenForGestures(canvas, {
  begin,
  zoom(doublings, pixel, [right, down]) {
    pan(right, down);
    zoom(doublings, pixel);
  },
  hover(pixel) {
    hovered = pixel;
    showPlace(pixel && camera.cellAt(pixel));
    showCursor();
  },
});
on(["status"], showCursor);
