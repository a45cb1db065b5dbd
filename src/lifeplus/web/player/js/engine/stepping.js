/** The player's engine. It keeps tiles of bit planes wherever there are cells, and a stepper applies the rule. */
import { Cells, Tile } from "./cells.js";
import { circuitStepper } from "./circuit.js";
import { cropToBoard, withHalo } from "./edges.js";
import { AXES, Lattice } from "./lattice.js";
import { treeStepper } from "./tree.js";
import { WindowLayout } from "./window.js";

/** @import {Work, WorldData} from "../types.js" */

/**
 * @typedef {Map<number, {corner: number[], sources: Tile[]}>} Wanted The tiles to compute, by key. A tile's `sources`
 *   are the present tiles that its cells can see.
 */

export class Engine {
  /** @param {WorldData} data @param {Uint8Array<ArrayBuffer>} program */
  constructor(data, program) {
    this.data = data;
    this.lattice = new Lattice(data);
    this.layout = new WindowLayout(this.lattice);
    this.stepper = (data.kernel ? circuitStepper : treeStepper)(this.layout, data, program);
  }

  /** Returns the next generation, which shares no tile with `cells`. @param {Cells} cells @returns {Work<Cells>} */
  *stepped(cells) {
    const { lattice, layout, stepper, data } = this;
    const haloed = withHalo(cells, data);
    /** @type {Wanted} */
    const wanted = data.fillsSpace ? wholeBoard(lattice) : new Map();
    let count = 0;
    for (const [key, tile] of haloed.tiles) {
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
        checkTileIsNear(lattice, tile);
        lattice.checkRoom(tiles.set(key, tile).size);
      } else {
        lattice.spare.push(words);
      }
      yield;
    }
    haloed.release(cells);
    return new Cells(lattice, tiles);
  }
}

/** Throws if the tile has a cell too far from the origin. @param {Lattice} lattice @param {Tile} tile */
function checkTileIsNear(lattice, { corner, low, high }) {
  for (const axis of AXES) {
    if (Math.abs(corner[axis]) < lattice.farthest / 2) continue;
    lattice.checkNear([corner[axis] + low[axis], corner[axis] + high[axis]]);
  }
}

/**
 * Returns every tile of the board, for a rule that gives birth in empty space.
 * @param {Lattice} lattice
 * @returns {Wanted}
 */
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

/**
 * Returns -1 if the previous tile along this axis can see any of this tile's cells, and otherwise 0.
 * @param {Lattice} lattice
 * @param {Tile} tile
 * @param {number} axis
 */
function reachBack({ margins, first }, { corner, low }, axis) {
  return low[axis] < margins[axis] && corner[axis] > first[axis] ? -1 : 0;
}

/**
 * Returns 1 if the next tile along this axis can see any of this tile's cells, and otherwise 0.
 * @param {Lattice} lattice
 * @param {Tile} tile
 * @param {number} axis
 */
function reachForward({ margins, sides, last }, { corner, high }, axis) {
  return high[axis] + margins[axis] >= sides[axis] && corner[axis] + sides[axis] <= last[axis] ? 1 : 0;
}

/**
 * Adds this tile to the sources of every tile that can see its cells.
 * @param {Lattice} lattice
 * @param {number} key
 * @param {Tile} tile
 * @param {Wanted} wanted
 */
function offerToReaders(lattice, key, tile, wanted) {
  const { sides, keySteps } = lattice;
  const { corner } = tile;
  for (let z = reachBack(lattice, tile, 2); z <= reachForward(lattice, tile, 2); z++) {
    for (let y = reachBack(lattice, tile, 1); y <= reachForward(lattice, tile, 1); y++) {
      for (let x = reachBack(lattice, tile, 0); x <= reachForward(lattice, tile, 0); x++) {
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
