/**
 * All that the player does at a board's edges. Python's `Space` supplies the board's limits and its kind of edge. For
 * edges that are twisted or shifted, it also supplies the cell that each cell past an edge stands for.
 *
 * Where edges wrap, a halo of ghost cells is copied to just outside the board before each step. Where walls reflect,
 * the circuit is told where births beyond them land. After each step, all cells outside the board are dropped.
 */
import { bitsBelow, Draft } from "./cells.js";
import { AXES } from "./lattice.js";

/** @import {WorldData} from "../types.js" */
/** @import {Cells} from "./cells.js" */
/** @import {Lattice} from "./lattice.js" */

/** Returns the cells with their halo, or unchanged if no edge wraps. @param {Cells} cells @param {WorldData} data */
export function withHalo(cells, { world, halo }) {
  if (halo) return withJoinedHalo(cells, halo);
  return world.edge === "wrap" ? withTorusHalo(cells) : cells;
}

/**
 * Returns the coordinate at which a birth beyond a reflecting wall lands, which is the second cell from that wall.
 * @param {Lattice} lattice
 * @param {number} axis
 * @param {boolean} isFarWall
 */
export function bounceTarget({ first, last }, axis, isFarWall) {
  return isFarWall ? last[axis] - 1 : first[axis] + 1;
}

/**
 * Clears a tile's cells that lie outside the board.
 * @param {Lattice} lattice
 * @param {number[]} corner
 * @param {Int32Array} words
 */
export function cropToBoard({ first, last, sides, columns }, corner, words) {
  const from = AXES.map((axis) => Math.max(0, first[axis] - corner[axis]) | 0);
  const past = AXES.map((axis) => Math.min(sides[axis], last[axis] - corner[axis] + 1) | 0);
  if (AXES.every((axis) => past[axis] - from[axis] === sides[axis])) return;
  const [, height, depth] = sides;
  for (let run = 0, start = 0; start < words.length; run++, start += height) {
    const left = 32 * (Math.floor(run / depth) % columns);
    const isInside = from[2] <= run % depth && run % depth < past[2];
    const mask = isInside ? bitsBelow(past[0] - left) & ~bitsBelow(from[0] - left) : 0;
    if (!mask) words.fill(0, start, start + height);
    else if (mask !== -1) for (let y = 0; y < height; y++) words[start + y] &= mask;
    for (let y = 0; y < from[1]; y++) words[start + y] = 0;
    for (let y = Math.max(0, past[1]); y < height; y++) words[start + y] = 0;
  }
}

/**
 * Adds the halo of a torus or a tube. Each axis also copies the ghost cells of the earlier axes, which fills the
 * corners.
 * @param {Cells} cells
 */
function withTorusHalo(cells) {
  const { first, last, margins, spare } = cells.lattice;
  let result = cells;
  for (const axis of AXES.filter((axis) => margins[axis] && Number.isFinite(first[axis]))) {
    const [before, draft] = [result, new Draft(result)];
    copyLayer(before, draft, axis, first[axis], last[axis] + 1);
    copyLayer(before, draft, axis, last[axis], first[axis] - 1);
    result = draft.done();
    for (const [key, tile] of before.tiles) {
      if (tile !== cells.tiles.get(key) && tile !== result.tiles.get(key)) spare.push(tile.words);
    }
  }
  return result;
}

/**
 * Copies the layer of cells at coordinate `from` to coordinate `to`, which must be empty.
 * @param {Cells} cells
 * @param {Draft} draft
 * @param {number} axis
 * @param {number} from
 * @param {number} to
 */
function copyLayer({ lattice, tiles }, draft, axis, from, to) {
  // A layer at one y or z is some runs of whole words. A layer at one x is one bit of each word in such runs.
  const strides = [lattice.planeWords, lattice.sides[1], lattice.columnWords];
  const [stride, length] = [strides[axis], [lattice.columnWords, 1, lattice.sides[1]][axis]];
  for (const { corner, words, low, high } of tiles.values()) {
    const source = from - corner[axis];
    if (source < low[axis] || source > high[axis]) continue;
    const ghosts = draft.tileAt(corner.with(axis, to));
    const target = to - ghosts.corner[axis];
    const [read, written] = [source, target].map((at) => (axis ? at : at >> 5) * length);
    for (let start = 0; start < words.length; start += stride) {
      for (let at = start; at < start + length; at++) {
        ghosts.words[at + written] |= axis ? words[at + read] : ((words[at + read] >>> source) & 1) << target;
      }
    }
  }
}

/**
 * Adds the halo of a Klein bottle, a sphere or another board with twisted or shifted edges.
 * @param {Cells} cells
 * @param {number[][]} lines See `WorldData.halo`.
 */
function withJoinedHalo(cells, lines) {
  const draft = new Draft(cells);
  for (const [length, x, y, sourceX, sourceY, right, down, sourceRight, sourceDown] of lines) {
    for (let k = 0; k < length; k++) {
      const state = cells.stateAt([sourceX + k * sourceRight, sourceY + k * sourceDown, 0]);
      if (state) draft.set([x + k * right, y + k * down, 0], state);
    }
  }
  return draft.done();
}
