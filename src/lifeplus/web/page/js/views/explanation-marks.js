/** Painting an explanation over the cells. The signs are those of `lifeplus render --explain`. */
import { setType } from "./painting.js";
import { colour, fieldColour } from "./palette.js";

/** @import {Pen} from "./painting.js" */
/**
 * @typedef {object} Squares Where the cells are on a canvas.
 * @property {(cell: bigint[]) => number[] | undefined} cornerOf A cell that is not shown has no corner.
 * @property {number} size
 * @property {boolean} [isRound] Whether the cells are hexagons, which a circle outlines better than a square.
 */

/** The values of `Fate` in `simulation/coming_step.py` that are changes. */
const [BORN, DIES, REFLECTED] = [1, 2, 4];
const LEAST_CELL_WITH_COUNT = 14;

/** @param {Squares} squares @param {(string | bigint)[]} cell */
function centreOf({ cornerOf, size }, cell) {
  return cornerOf(cell.map(BigInt))?.map((at) => at + size / 2);
}

/**
 * Strokes a path with an edge of the field's colour, so that it shows on a cell of any colour.
 * @param {Pen} pen @param {Path2D} path @param {number} width
 */
function stroke(pen, path, width) {
  Object.assign(pen, { strokeStyle: fieldColour(), lineWidth: 2 * width });
  pen.stroke(path);
  Object.assign(pen, { strokeStyle: colour("mark"), lineWidth: width });
  pen.stroke(path);
}

/**
 * Adds a broken ring for a birth, a diamond for a reflected birth, or a cross for a death.
 * @param {Path2D} path @param {number[]} centre @param {number} size @param {number} fate
 */
function addSign(path, [x, y], size, fate, hasCount = false) {
  /** @type {(radius: number, turns: number) => [number, number]} */
  const at = (radius, turns) => [
    x + radius * size * Math.cos(2 * Math.PI * turns),
    y + radius * size * Math.sin(2 * Math.PI * turns),
  ];
  /** @type {(from: [number, number], to: [number, number]) => void} */
  const line = (from, to) => {
    path.moveTo(...from);
    path.lineTo(...to);
  };
  for (let k = 0; k < 8; k++) {
    if (fate === BORN) line(at(0.36, k / 8), at(0.36, k / 8 + 0.09));
    else if (fate === DIES && k % 2) line(at(hasCount ? 0.3 : 0, k / 8), at(hasCount ? 0.55 : 0.35, k / 8));
    else if (fate === REFLECTED && k % 2) line(at(0.42, (k - 1) / 8), at(0.42, (k + 1) / 8));
  }
}

/** @param {number} size */
const lineWidth = (size) => Math.max(1, Math.min(size / 14, 3));

/**
 * Marks the coming births and deaths. `fates` has a digit for each cell of a box, in reading order.
 * @param {Pen} pen @param {Squares} squares @param {{corner: string[], size: number[], fates: string}} changes
 */
export function paintFates(pen, squares, { corner, size: [width, height], fates }) {
  const path = new Path2D();
  for (const { 0: digit, index } of fates.matchAll(/[124]/g)) {
    const place = [index % width, Math.floor(index / width) % height, Math.floor(index / width / height)];
    const cell = corner.map((at, axis) => BigInt(at) + BigInt(place[axis]));
    const centre = centreOf(squares, cell);
    if (centre) addSign(path, centre, squares.size, Number(digit));
  }
  stroke(pen, path, lineWidth(squares.size));
}

/** @param {Squares} squares @param {string[][]} cells @param {number} share How much of each cell is enclosed. */
function outlines(squares, cells, share) {
  const [path, half] = [new Path2D(), (share * squares.size) / 2];
  for (const [x, y] of cells.map((cell) => centreOf(squares, cell)).filter((centre) => centre !== undefined)) {
    path.roundRect(x - half, y - half, 2 * half, 2 * half, squares.isRound ? half : half / 5);
  }
  return path;
}

/**
 * Tints the neighbours, outlines those that count, joins each imaginary birth to its cell, and writes the count.
 * @param {Pen} pen @param {Squares} squares
 * @param {{cell: string[], fate: number, count: number | null, neighbours: string[][], counted: string[][],
 *   bounces: string[][][]}} explanation
 */
export function paintExplanation(pen, squares, { cell, fate, count, neighbours, counted, bounces }) {
  const [{ size }, centre] = [squares, centreOf(squares, cell)];
  pen.fillStyle = `${colour("mark")}38`;
  pen.fill(outlines(squares, neighbours, 1));
  const lines = outlines(squares, counted, 0.86);
  for (const [from, to] of bounces.map((bounce) => bounce.map((end) => centreOf(squares, end)))) {
    if (from) addSign(lines, from, size, BORN);
    if (!from || !to || Math.hypot(to[0] - from[0], to[1] - from[1]) > 3 * size) continue; // another sheet
    lines.moveTo(0.8 * from[0] + 0.2 * to[0], 0.8 * from[1] + 0.2 * to[1]);
    lines.lineTo(0.2 * from[0] + 0.8 * to[0], 0.2 * from[1] + 0.8 * to[1]);
  }
  stroke(pen, lines, lineWidth(size));
  if (!centre) return;
  const [own, hasCount] = [new Path2D(), count !== null && size >= LEAST_CELL_WITH_COUNT];
  addSign(own, centre, size, fate, hasCount);
  stroke(pen, own, lineWidth(size));
  if (!hasCount) return stroke(pen, outlines(squares, [cell], 1), lineWidth(size));
  pen.beginPath();
  pen.arc(centre[0], centre[1], 0.28 * size, 0, 2 * Math.PI);
  pen.fillStyle = colour("mark");
  pen.fill();
  setType(pen, size * Math.min(0.46, 0.7 / String(count).length), 700);
  pen.fillStyle = colour("page");
  pen.fillText(String(count), centre[0], centre[1] + 0.02 * size);
}
