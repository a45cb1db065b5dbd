/** Pictures of what is in view, in the form that the lab's server sends. `render/views.py` is their Python twin. */
import { bitCount, bitsBelow, lowestBit, occupied, stateIn } from "./engine/cells.js";
import { AXES } from "./engine/lattice.js";

/** @import {Picture} from "../../page/js/types.js" */
/** @import {Cells} from "./engine/cells.js" */
/** @import {WorldData} from "./types.js" */

/**
 * @typedef {{corner: string[], size: number[], level: number}} View The area in view, counted in blocks of 2^level
 *   cells a side.
 */

const SHADES = 64;
const FAINTEST = 0.4;
const MOST_CUBES_A_SIDE = 160;
const LEAST_STAGE = 16;

/**
 * Returns the state of one occupied cell in each block, and adds each block's population to `counts`.
 * @param {Cells} cells @param {boolean} strobes @param {number[]} start The first cell.
 * @param {number[]} size The picture's size in blocks.
 * @param {number} side A block's side in cells.
 * @param {Uint32Array} [counts]
 */
function statesOfBlocks({ lattice, tiles }, strobes, start, size, side, counts) {
  const states = new Uint8Array(size[0] * size[1] * size[2]);
  const hasOneState = strobes || lattice.planes === 1;
  for (const { corner, words, low, high } of tiles.values()) {
    const offset = AXES.map((axis) => corner[axis] - start[axis]);
    const from = AXES.map((axis) => Math.max(low[axis], -offset[axis]));
    const past = AXES.map((axis) => Math.min(high[axis] + 1, size[axis] * side - offset[axis]));
    if (AXES.some((axis) => from[axis] >= past[axis])) continue;
    for (let left = from[0] & ~31; left < past[0]; left += 32) {
      const [x, mask] = [offset[0] + left, bitsBelow(past[0] - left) & ~bitsBelow(from[0] - left)];
      for (let z = from[2]; z < past[2]; z++) {
        for (let y = from[1]; y < past[1]; y++) {
          const at = lattice.wordOf(left, y, z);
          let word = occupied(lattice, words, at) & mask;
          if (!word) continue;
          const row = (Math.floor((offset[2] + z) / side) * size[1] + Math.floor((offset[1] + y) / side)) * size[0];
          while (word) {
            const bit = lowestBit(word);
            const block = Math.floor((x + bit) / side);
            const within = word & bitsBelow((block + 1) * side - x);
            states[row + block] = hasOneState ? 1 : stateIn(lattice, words, at, bit);
            if (counts) counts[row + block] += bitCount(within);
            word ^= within;
          }
        }
      }
    }
  }
  return states;
}

/** @param {Cells} cells @param {WorldData} data @param {View | null} view @returns {Picture | null} */
export function picture2D(cells, { strobes, world }, view) {
  const { bounds } = cells;
  if (!bounds || !view) return null;
  const { level } = view;
  const side = 2 ** Math.min(level, 40); // any larger block holds the same cells
  const corner = view.corner.map((at, axis) => Math.max(Number(at), Math.floor(bounds.min[axis] / side)));
  const size = view.size.map(
    (own, axis) => Math.min(Number(view.corner[axis]) + own, Math.floor(bounds.max[axis] / side) + 1) - corner[axis],
  );
  if (!size.every((own) => own > 0)) return null;
  const counts = level && !world.palette ? new Uint32Array(size[0] * size[1]) : undefined;
  const values = statesOfBlocks(cells, strobes, [...corner.map((at) => at * side), 0], [...size, 1], side, counts);
  if (counts) shade(values, counts, level, world.colours > 1);
  return { corner: corner.map(BigInt), size, level, shaded: level > 0, values };
}

/**
 * Replaces each block's state with a shade that shows its population.
 * @param {Uint8Array} states
 * @param {Uint32Array} counts
 * @param {number} level
 * @param {boolean} hasColours
 */
function shade(states, counts, level, hasColours) {
  let fullest = Math.min(4 ** Math.min(level, 3) / 2, 24);
  for (let at = 0; at < counts.length; at++) fullest = Math.max(fullest, counts[at]);
  for (let at = 0; at < counts.length; at++) {
    if (!counts[at]) continue;
    const strength = FAINTEST + (1 - FAINTEST) * Math.sqrt(counts[at] / fullest);
    states[at] = (hasColours ? SHADES * (states[at] - 1) : 0) + (SHADES - 1) * strength;
  }
}

/**
 * Returns a picture of the board. Along an unbounded axis it shows a range round the cells, which seldom changes size.
 * @param {Cells} cells
 * @param {WorldData} data
 * @returns {Picture}
 */
export function picture3D(cells, { strobes }) {
  const { first, last } = cells.lattice;
  const { min, max } = cells.bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const own = AXES.map((axis) => max[axis] - min[axis] + 1);
  const step = Math.max(4, 2 ** (29 - Math.clz32(Math.max(...own))));
  const ends = AXES.map((axis) => {
    if (Number.isFinite(first[axis])) return [first[axis], last[axis] - first[axis] + 1];
    const side = Math.max(LEAST_STAGE, Math.ceil((own[axis] + 1) / step) * step + step);
    return [Math.floor((2 * min[axis] + own[axis] - side + step) / (2 * step)) * step, side];
  });
  const [start, sides] = [0, 1].map((part) => ends.map((pair) => pair[part]));
  const level = 32 - Math.clz32((Math.max(...sides) - 1) / MOST_CUBES_A_SIDE);
  const size = sides.map((side) => Math.ceil(side / 2 ** level));
  const values = statesOfBlocks(cells, strobes, start, size, 2 ** level);
  return { corner: start.map(BigInt), size, level, shaded: false, values };
}
