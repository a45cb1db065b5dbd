/** Drawing straight lines and rectangles. A shape is shown while it is stretched, and sent as a stroke when it is done. */
import { toast } from "../messages.js";
import { send } from "../net/connection.js";
import { figure, say } from "../preferences.js";
import { announce, isOnBoard, lab } from "../state.js";
import { boxAround } from "./selecting.js";
import { sketch } from "./stroke.js";

/** @import {Drag} from "./gestures.js" */

/** The twelve edges of a box this large still fit in one stroke. */
const LONGEST_SIDE = 8000;

export function drawsShapes() {
  return (lab.tool === "line" || lab.tool === "rectangle") && !lab.status?.game;
}

/**
 * Returns the cells of a line, each of which touches the one before.
 * @param {bigint[]} from
 * @param {bigint[]} to
 */
function line(from, to) {
  const way = to.map((at, axis) => Number(at - from[axis]));
  const isHexagonal = Boolean(lab.status?.world.skew);
  const length = Math.max(...way.map(Math.abs), isHexagonal ? Math.abs(way[0] - way[1]) : 0);
  return Array.from({ length: length + 1 }, (_, step) => {
    const point = way.map((all) => (all * step) / (length || 1));
    return (isHexagonal ? nearestHexagon(point) : point.map(Math.round)).map((at, axis) => from[axis] + BigInt(at));
  });
}

/**
 * A hexagonal grid has three axes, x, y and x - y. The one that rounding changes most is worked out from the others.
 * @param {number[]} point
 */
function nearestHexagon([x, y]) {
  const exact = [x + 1e-6, y - 2e-6, x - y + 3e-6]; // a point between two cells always goes the same way
  const [across, down, slant] = exact.map(Math.round);
  const errors = exact.map((at) => Math.abs(at - Math.round(at)));
  const worst = errors.indexOf(Math.max(...errors));
  return [worst === 0 ? down + slant : across, worst === 1 ? across - slant : down];
}

/**
 * Returns the cells on the edges of a box. In 2D, or within one sheet, they make a rectangle.
 * @param {bigint[]} from
 * @param {bigint[]} to
 */
function edges(from, to) {
  const ends = boxAround([from, to]);
  const corners = Array.from({ length: 2 ** from.length }, (_, k) =>
    from.map((_, axis) => ends[(k >> axis) & 1][axis]),
  );
  return corners.flatMap((corner, k) =>
    from.flatMap((_, axis) => ((k >> axis) & 1 ? [] : line(corner, corners[k | (1 << axis)]))),
  );
}

/** Shows the present tool's shape between two cells. @param {bigint[]} from @param {bigint[]} to */
export function stretchShape(from, to) {
  if (to.some((at, axis) => Math.abs(Number(at - from[axis])) >= LONGEST_SIDE)) {
    toast(say("shapeTooLong", { n: figure(LONGEST_SIDE) }), { error: true });
    return;
  }
  sketch.cells = (lab.tool === "line" ? line : edges)(from, to).filter(isOnBoard);
  sketch.isShown = true;
  announce("sketch");
}

export function finishShape() {
  if (sketch.cells.length) send("draw", { cells: sketch.cells.map((cell) => cell.map(String)), state: lab.ink });
  dropShape();
}

export function dropShape() {
  Object.assign(sketch, { cells: [], isShown: false });
  announce("sketch");
}

/**
 * Stretches a shape with the pointer. Once Escape has dropped the shape, the rest of the drag does nothing.
 * @param {bigint[]} start @param {(pixel: number[]) => bigint[] | null} cellAt @returns {Drag}
 */
export function shaping(start, cellAt) {
  stretchShape(start, start);
  const move = (/** @type {number[]} */ pixel) => {
    const cell = sketch.isShown && cellAt(pixel);
    if (cell) stretchShape(start, cell);
  };
  return { move, end: finishShape, cancel: dropShape };
}
