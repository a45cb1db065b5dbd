/** The selection in the 3D views. A place is counted in blocks from the picture's corner. */
import { selectedBoxes } from "./selecting.js";

/** @import {Picture} from "../types.js" */

/** Returns the first and the last cell of a block. @param {number[]} place @param {Picture} picture */
export function cellsOfBlock(place, { corner, level }) {
  const first = place.map((at, axis) => corner[axis] + (BigInt(at) << BigInt(level)));
  return [first, first.map((at) => at + (1n << BigInt(level)) - 1n)];
}

/** Returns the way in cells from one block to another. @param {number[]} from @param {number[]} to @param {Picture} picture */
export function offsetBetween(from, to, { level }) {
  return to.map((at, axis) => BigInt(at - from[axis]) << BigInt(level));
}

/** Returns each selected box that is in the picture, as its first place and the place past its last. @param {Picture} picture */
export function selectedBlocks({ corner, level, size }) {
  const place = (/** @type {bigint[]} */ cell, /** @type {number} */ past) =>
    size.map((side, axis) => Math.max(0, Math.min(Number((cell[axis] - corner[axis]) >> BigInt(level)) + past, side)));
  const boxes = selectedBoxes().filter(([first]) => first.length === 3);
  return boxes.map((box) => box.map(place)).filter(([low, high]) => low.every((at, axis) => at < high[axis]));
}
