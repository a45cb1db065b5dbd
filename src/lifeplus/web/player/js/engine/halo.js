/** Edges that wrap. Before each step, a halo of ghost cells beyond them is copied from within. */
import { Draft } from "./cells.js";
import { AXES } from "./lattice.js";

/** @import {Cells} from "./cells.js" */

/** For a torus or a tube. Each axis takes the ghosts of those before it along, which fills the corners. @param {Cells} cells */
export function withWrappedHalo(cells) {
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

/** @param {Cells} cells @param {Draft} draft @param {number} axis @param {number} from @param {number} to Empty so far. */
function copyLayer({ lattice, tiles }, draft, axis, from, to) {
  // A layer is some runs of words. Across x, it is one bit of each.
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

/** For Klein bottles and the like. @param {Cells} cells @param {number[][]} lines As `WorldData.halo` has them. */
export function withJoinedHalo(cells, lines) {
  const draft = new Draft(cells);
  for (const [length, x, y, sourceX, sourceY, right, down, sourceRight, sourceDown] of lines) {
    for (let k = 0; k < length; k++) {
      const state = cells.stateAt([sourceX + k * sourceRight, sourceY + k * sourceDown, 0]);
      if (state) draft.set([x + k * right, y + k * down, 0], state);
    }
  }
  return draft.done();
}
