/** The 2D view: painting what the camera sees, and moving the camera. */
import { beforePaint, find, freshContext } from "../dom.js";
import { keepTold } from "../net/connection.js";
import { figure, say } from "../preferences.js";
import { isSolid, lab, on, settings } from "../state.js";
import { camera } from "./camera.js";
import { paintPreview } from "./move-preview.js";
import * as painting from "./painting.js";
import { colour, fieldColour, stateColour } from "./palette.js";
import { boxAround, selectedBoxes } from "./selecting.js";
import { pendingCells } from "./stroke.js";

/** @import {Box, Picture, Status, World} from "../types.js" */
/** @import {Pen} from "./painting.js" */

const LEAST_CELL_WITH_LINES = 6;
const LEAST_CELL_WITH_HONEYCOMB = 14;

export const canvas = find("#flat", HTMLCanvasElement);
export const overlay = {
  /** Where the keyboard draws. @type {bigint[] | null} */
  cursor: null,
  /** Functions that other modules add, to paint over the cells. @type {((pen: Pen) => void)[]} */
  painters: [],
};
export const repaint = beforePaint(paint);
/** What was last fitted to the screen, and the camera that showed it. @type {{status: Status, room: boolean, camera: string} | null} */
let fitted = null;

/**
 * Returns the board's box. An unbounded axis takes the range of `otherwise`.
 * @param {World} world
 * @param {Box} otherwise
 * @returns {Box}
 */
export function boardOf({ size }, otherwise) {
  return {
    min: size.map((side, axis) => (side ? String(-(BigInt(side) / 2n)) : otherwise.min[axis])),
    max: size.map((side, axis) => (side ? String((BigInt(side) - 1n) / 2n) : otherwise.max[axis])),
  };
}

/** Shows the whole pattern, or the whole board if that is not much more. With `room`, there is space to grow in. */
export function fit(room = false) {
  if (lab.status && !isSolid()) fitTo(lab.status, room);
}

/** @param {Status} status @param {boolean} room */
function fitTo(status, room) {
  measure();
  const { world, signals, game } = status;
  const bounds = hullOf(status.bounds, status.unknownBounds);
  const pattern = bounds ?? { min: ["-16", "-16"], max: ["15", "15"] };
  const board = boardOf(world, pattern);
  const own = Math.min(camera.zoomToHold(pattern, room && !signals.length ? 0.6 : 0.8), Math.log2(room ? 14 : 32));
  const whole = Math.min(camera.zoomToHold(board, 0.8), Math.log2(80));
  const showsBoard = world.edge && (!bounds || game || whole > own - 3);
  camera.zoom = showsBoard ? whole : own;
  camera.centreOn(showsBoard ? board : pattern);
  fitted = { status, room, camera: JSON.stringify(camera) };
  repaint();
}

/** Returns the least box that holds both boxes. @param {Box | null} one @param {Box | null} [other] */
function hullOf(one, other) {
  if (!one || !other) return one ?? other;
  const corners = [one.min, one.max, other.min, other.max].map((corner) => corner.map(BigInt));
  const [min, max] = boxAround(corners).map((corner) => corner.map(String));
  return { min, max };
}

/** Whether the camera is still where `fit` put it. */
export function isFitted() {
  return fitted?.camera === JSON.stringify(camera);
}

/** Until the view is moved, it shows the same cells in whatever room it has. */
function onResize() {
  if (fitted && isFitted() && canvas.clientWidth && canvas.clientHeight) fitTo(fitted.status, fitted.room);
  repaint();
}

function measure() {
  const { clientWidth: width, clientHeight: height } = find("#board");
  Object.assign(camera, { width, height, skew: lab.status?.world.skew ?? 0 });
}

/** Fits the pattern if it is out of sight, or too far away for its cells to be seen. */
function findCells() {
  const bounds = lab.status?.bounds;
  if (!bounds || isSolid()) return;
  const [first, last] = [
    [0, 0],
    [camera.width, camera.height],
  ].map((pixel) => camera.cellAt(pixel));
  const isOutside = (/** @type {number} */ axis) =>
    BigInt(bounds.max[axis]) < first[axis] || BigInt(bounds.min[axis]) > last[axis];
  const isSpeck = camera.zoom < Math.min(1, camera.zoomToHold(bounds, 0.05));
  if ([0, 1].some(isOutside) || isSpeck) fit(true);
}

function follow() {
  const bounds = lab.status?.bounds;
  if (!settings.follow || !bounds || isSolid()) return;
  camera.centreOn(bounds, lab.status?.playing && camera.zoom > 0 ? 4n : 1n);
  if (camera.zoomToHold(bounds, 0.98) < camera.zoom) camera.zoom = camera.zoomToHold(bounds, 0.7);
  const [x, y] = camera.pixelOf(bounds.min.map(BigInt));
  if (x < 0 || y < 0 || x > camera.width || y > camera.height) camera.centreOn(bounds);
}

function paint() {
  const { status, frame } = lab;
  if (!status || isSolid()) return;
  measure();
  keepTold("view", camera.window());
  const pen = freshContext(canvas);
  const board = paintField(pen, status.world);
  if (camera.skew && camera.cellPixels >= LEAST_CELL_WITH_HONEYCOMB) paintHoneycomb(pen, board);
  if (frame?.picture?.size.length === 2) paintCells(pen, frame.picture, status.world);
  for (const { cell, state } of pendingCells()) paintCell(pen, camera.pixelOf(cell), state, status.world, true);
  if (camera.cellPixels >= LEAST_CELL_WITH_LINES && !camera.skew) paintLines(pen, board);
  paintHighlights(pen);
  for (const painter of overlay.painters) painter(pen);
  const cells = camera.zoom < -50 ? 1n << BigInt(Math.round(-camera.zoom)) : Math.round(2 ** -camera.zoom);
  const scale =
    cells > 1 ? say("cellsAPixel", { n: figure(cells) }) : say("pixelsACell", { n: Math.round(2 ** camera.zoom) });
  find("#scale").textContent = scale;
}

/** @param {bigint[]} min @param {bigint[]} max */
function outline([left, top], [right, bottom]) {
  const path = new Path2D();
  const corners = [left, top, right + 1n, top, right + 1n, bottom + 1n, left, bottom + 1n];
  for (let k = 0; k < 8; k += 2) {
    const [x, y] = camera.pixelOf(corners.slice(k, k + 2));
    path.lineTo(x, y);
  }
  path.closePath();
  return path;
}

/**
 * Paints the background and the board. Returns the board's outline, or null if there is no board.
 * @param {Pen} pen
 * @param {World} world
 */
function paintField(pen, world) {
  const [min, max] = [-1, 2].map((share) => camera.cellAt([share * camera.width, share * camera.height]).map(String));
  const box = boardOf(world, { min, max });
  const board = outline(box.min.map(BigInt), box.max.map(BigInt));
  pen.fillStyle = world.edge ? colour("beyond") : fieldColour();
  pen.fillRect(0, 0, camera.width, camera.height);
  if (!world.edge) return null;
  Object.assign(pen, { fillStyle: fieldColour(), strokeStyle: colour("faint") });
  pen.lineWidth = world.edge === "reflect" ? 7 : 3;
  pen.setLineDash(world.edge === "absorb" || world.edge === "reflect" ? [] : [6, 5]);
  pen.stroke(board);
  pen.setLineDash([]);
  pen.fill(board);
  if (world.named && camera.cellPixels >= 9 && !camera.skew) {
    const [corner, counts] = [camera.pixelOf(box.min.map(BigInt)), world.size.map(Number)];
    painting.paintChequers(pen, corner, counts, camera.cellPixels);
    painting.paintCoordinates(
      pen,
      corner,
      counts,
      camera.cellPixels,
      4 + (settings.marks ? camera.cellPixels * 0.8 : 0),
    );
  }
  return board;
}

/** @param {Pen} pen @param {Picture} picture @param {World} world */
function paintCells(pen, { corner, size: [width, height], level, shaded, values }, world) {
  const [left, top] = camera.pixelOf(corner.map((at) => at << BigInt(level)));
  const size = 2 ** (camera.zoom + level);
  if (!shaded && values.length < 1e5 && (camera.skew ? camera.showsHexagons : painting.asChips(size, world.named))) {
    for (let at = 0; at < values.length; at++) {
      const [x, y] = [at % width, Math.floor(at / width)];
      if (values[at]) paintCell(pen, [left + (x - camera.skew * y) * size, top + y * size], values[at], world, false);
    }
    return;
  }
  pen.save();
  pen.transform(1, 0, -camera.skew, 1, left, top);
  pen.drawImage(painting.imageOf(values, width, shaded), 0, 0, width * size, height * size);
  pen.restore();
}

/** @param {Pen} pen @param {number[]} corner @param {number} state @param {World} world @param {boolean} covering */
function paintCell(pen, [x, y], state, world, covering) {
  const size = Math.max(camera.cellPixels, 1);
  const round = painting.asChips(size, world.named);
  if (camera.showsHexagons && state) return painting.paintHexagon(pen, x - size / 4, y, size, state);
  if (covering) {
    pen.fillStyle = stateColour(round ? 0 : state);
    pen.fillRect(x - (camera.skew * size) / 2, y, size, size);
  }
  if (round && state) painting.paintChip(pen, x, y, size, state);
}

/** @param {Pen} pen @param {Path2D | null} board */
function paintLines(pen, board) {
  const size = camera.cellPixels;
  const counts = [camera.width, camera.height].map((side) => Math.ceil(side / size) + 1);
  pen.save();
  if (board) pen.clip(board);
  painting.paintGrid(pen, camera.pixelOf(camera.cellAt([0, 0])), counts, size, Math.min(0.17, size / 80));
  pen.restore();
}

/** @param {Pen} pen @param {Path2D | null} board */
function paintHoneycomb(pen, board) {
  const size = camera.cellPixels;
  const [left, top] = camera.pixelOf(camera.cellAt([-size, -size]));
  pen.save();
  if (board) pen.clip(board);
  for (let row = 0; top + row * size < camera.height + size; row++) {
    for (let x = left - (0.25 + (row % 2) / 2) * size; x < camera.width; x += size) {
      painting.paintHexagon(pen, x, top + row * size, size, 0);
    }
  }
  pen.restore();
}

/** @param {Pen} pen */
function paintHighlights(pen) {
  for (const [kind, cells] of Object.entries((settings.marks && lab.frame?.births) || {})) {
    for (const cell of cells) {
      painting.paintBirth(pen, camera.squareOf(cell.map(BigInt)), camera.cellPixels, kind === "imaginary");
    }
  }
  for (const [min, max] of selectedBoxes()) painting.paintSelected(pen, outline(min, max));
  paintPreview(pen, (cell) => camera.squareOf(cell), camera.cellPixels);
  if (overlay.cursor)
    painting.paintCursor(pen, camera.squareOf(overlay.cursor), camera.cellPixels, camera.showsHexagons);
}

on(["frame"], follow);
on(["reset"], findCells);
on(["status", "frame", "sketch", "look"], repaint);
on(["opened"], () => {
  overlay.cursor = null;
  fit(true);
});
new ResizeObserver(onResize).observe(canvas);
