/** The player's one engine: tiles of bit planes, wherever there are cells. It knows no rule. */
import { bitsBelow, Cells, Tile } from "./cells.js";
import { circuitStepper } from "./circuit.js";
import { withJoinedHalo, withWrappedHalo } from "./halo.js";
import { AXES, Lattice } from "./lattice.js";
import { treeStepper } from "./tree.js";
import { WindowLayout } from "./window.js";

/** @import {Work, WorldData} from "../types.js" */

/** @typedef {Map<number, {corner: number[], sources: Tile[]}>} Wanted The tiles to work out, and those that each sees. */

export class Engine {
  /** @param {WorldData} data @param {Uint8Array<ArrayBuffer>} program */
  constructor(data, program) {
    this.data = data;
    this.lattice = new Lattice(data);
    this.layout = new WindowLayout(this.lattice);
    this.stepper = (data.kernel ? circuitStepper : treeStepper)(this.layout, data, program);
  }

  /** The next generation, which shares no tile with this one. @param {Cells} cells @returns {Work<Cells>} */
  *stepped(cells) {
    const { lattice, layout, stepper, data } = this;
    const wraps = data.world.edge === "wrap";
    const whole = data.halo ? withJoinedHalo(cells, data.halo) : wraps ? withWrappedHalo(cells) : cells;
    /** @type {Wanted} */
    const wanted = data.fillsSpace ? wholeBoard(lattice) : new Map();
    let count = 0;
    for (const [key, tile] of whole.tiles) {
      offerToReaders(lattice, key, tile, wanted);
      if (++count % 1024 === 0) yield;
    }
    const tiles = new Map();
    stepper.beginGeneration?.();
    for (const [key, { corner, sources }] of wanted) {
      layout.gather(stepper.words(), corner, sources);
      const words = lattice.newWords();
      stepper.step(words, key, corner);
      if (data.world.edge) cropToBoard(lattice, corner, words);
      const tile = Tile.of(lattice, corner, words);
      if (tile) {
        checkNear(lattice, tile);
        lattice.checkRoom(tiles.set(key, tile).size);
      } else {
        lattice.spare.push(words);
      }
      yield;
    }
    whole.release(cells);
    return new Cells(lattice, tiles);
  }
}

/** @param {Lattice} lattice @param {Tile} tile */
function checkNear(lattice, { corner, low, high }) {
  for (const axis of AXES) {
    if (Math.abs(corner[axis]) < lattice.farthest / 2) continue;
    lattice.checkNear([corner[axis] + low[axis], corner[axis] + high[axis]]);
  }
}

/** @param {Lattice} lattice @returns {Wanted} */
function wholeBoard(lattice) {
  const { origin, last, sides } = lattice;
  const wanted = new Map();
  for (let z = origin[2]; z <= last[2]; z += sides[2]) {
    for (let y = origin[1]; y <= last[1]; y += sides[1]) {
      for (let x = origin[0]; x <= last[0]; x += sides[0]) {
        wanted.set(lattice.keyOf([x, y, z]), { corner: [x, y, z], sources: [] });
      }
    }
  }
  return wanted;
}

/** How many tiles back, as 0 or -1, the board has cells that can see this one's. @param {Lattice} lattice @param {Tile} tile @param {number} axis */
function reachBack({ margins, first }, { corner, low }, axis) {
  return low[axis] < margins[axis] && corner[axis] > first[axis] ? -1 : 0;
}

/** @param {Lattice} lattice @param {Tile} tile @param {number} axis */
function reachOn({ margins, sides, last }, { corner, high }, axis) {
  return high[axis] + margins[axis] >= sides[axis] && corner[axis] + sides[axis] <= last[axis] ? 1 : 0;
}

/** @param {Lattice} lattice @param {number} key @param {Tile} tile @param {Wanted} wanted */
function offerToReaders(lattice, key, tile, wanted) {
  const { sides, keySteps } = lattice;
  const { corner } = tile;
  for (let z = reachBack(lattice, tile, 2); z <= reachOn(lattice, tile, 2); z++) {
    for (let y = reachBack(lattice, tile, 1); y <= reachOn(lattice, tile, 1); y++) {
      for (let x = reachBack(lattice, tile, 0); x <= reachOn(lattice, tile, 0); x++) {
        const other = key + x + y * keySteps[1] + z * keySteps[2];
        const reader = wanted.get(other);
        if (reader) {
          reader.sources.push(tile);
        } else {
          const own = [corner[0] + x * sides[0], corner[1] + y * sides[1], corner[2] + z * sides[2]];
          wanted.set(other, { corner: own, sources: [tile] });
        }
      }
    }
  }
}

/** @param {Lattice} lattice @param {number[]} corner @param {Int32Array} words */
function cropToBoard({ first, last, sides, columns }, corner, words) {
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
