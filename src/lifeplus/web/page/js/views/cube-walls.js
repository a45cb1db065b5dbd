/**
 * The walls that are drawn round the cubes, and on which the view is centred. On a board they are its own. In open
 * space
 * they slide after the cells and never shrink, so that a ship glides steadily whatever box its frames come in.
 */
import { lab, reducedMotion } from "../state.js";
import { beyondView } from "./beyond-view.js";

/** @import {Picture} from "../types.js" */

const LEAST_SIDE = 12;
const MARGIN = 3;
const MILLISECONDS_TO_FOLLOW = 500;

/**
 * The two ends of the walls along each axis, in blocks from the corner of `picture`.
 * @type {{picture: Picture, ends: number[][]} | null}
 */
let current = null;

export function resetWalls() {
  current = null;
}

/** Returns the least and the greatest corner of the walls. */
export function walls() {
  if (current?.picture !== lab.frame?.picture) followCells(0);
  return [0, 1].map((end) => current?.ends.map((ends) => ends[end]) ?? []);
}

/**
 * Moves the walls after the cells for that long. Returns whether they have farther to go.
 * @param {number} milliseconds
 */
export function followCells(milliseconds) {
  const picture = lab.frame?.picture;
  if (picture?.size.length !== 3) return false;
  const [first, past] = occupiedIn(picture) ?? [0, 1].map(() => picture.size.map((side) => side / 2));
  const share = reducedMotion ? 1 : 1 - Math.exp(-Math.min(milliseconds, 100) / MILLISECONDS_TO_FOLLOW);
  let isMoving = false;
  const ends = picture.size.map((side, axis) => {
    if (lab.frame?.status.world.size[axis] || beyondView.isWindow()) return [0, side];
    const before = endsIn(picture, axis);
    const wanted = holding(before, first[axis] - MARGIN, past[axis] + MARGIN);
    const eased = wanted.map((at, end) => (before ? before[end] + share * (at - before[end]) : at));
    isMoving ||= eased.some((at, end) => Math.abs(at - wanted[end]) > 0.01);
    return holding(eased, first[axis], past[axis]);
  });
  current = { picture, ends };
  return isMoving;
}

/**
 * Returns where the walls were along an axis, counted from a new picture's corner.
 * @param {Picture} picture
 * @param {number} axis
 */
function endsIn({ corner, level }, axis) {
  if (current?.picture.level !== level) return null;
  const offset = Number(current.picture.corner[axis] - corner[axis]) / 2 ** level;
  return Math.abs(offset) < 1e4 ? current.ends[axis].map((at) => at + offset) : null;
}

/**
 * Returns the ends, moved and widened just enough to hold `low` and `high`.
 * @param {number[] | null} ends
 * @param {number} low
 * @param {number} high
 */
function holding(ends, low, high) {
  const side = Math.max(high - low, ends ? ends[1] - ends[0] : LEAST_SIDE);
  const start = ends ? Math.max(high - side, Math.min(ends[0], low)) : (low + high - side) / 2;
  return [start, start + side];
}

/** Returns the first block that holds cells along each axis, and the block after the last. @param {Picture} picture */
export function occupiedIn({ corner, level, size }) {
  const bounds = lab.frame?.status.bounds;
  if (!bounds) return null;
  return [bounds.min, bounds.max].map((cell, past) =>
    cell.map((at, axis) => {
      const block = Number((BigInt(at) - corner[axis]) >> BigInt(level)) + past;
      return Math.max(0, Math.min(block, size[axis])); // a window holds only some of the cells
    }),
  );
}
