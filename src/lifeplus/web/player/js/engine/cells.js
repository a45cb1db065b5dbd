/** The cells of one generation. They do not change until they are released, so keeping a generation needs no copy. */
import { AXES } from "./lattice.js";

/** @import {Lattice} from "./lattice.js" */

/** @param {number} word */
export function bitCount(word) {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Returns the position of the lowest set bit. @param {number} word It must not be 0. */
export function lowestBit(word) {
  return 31 - Math.clz32(word & -word);
}

/** Returns a mask of the bits below `place`, which may lie outside the word. @param {number} place */
export function bitsBelow(place) {
  return place >= 32 ? -1 : place <= 0 ? 0 : ~(-1 << place);
}

/**
 * Returns a mask of the occupied cells in a row of 32.
 * @param {Lattice} lattice
 * @param {Int32Array} words
 * @param {number} at
 */
export function occupied({ planeWords }, words, at) {
  let word = 0;
  for (let own = at; own < words.length; own += planeWords) word |= words[own];
  return word;
}

/** @param {Lattice} lattice @param {Int32Array} words @param {number} at @param {number} bit */
export function stateIn({ planes, planeWords }, words, at, bit) {
  let state = 0;
  for (let plane = 0; plane < planes; plane++) state |= ((words[at + plane * planeWords] >>> bit) & 1) << plane;
  return state;
}

/** A tile is never empty. `low` and `high` are the corners of its cells' bounding box, counted from `corner`. */
export class Tile {
  /** @param {number[]} corner @param {Int32Array} words @param {number[]} low @param {number[]} high */
  constructor(corner, words, low, high) {
    this.corner = corner;
    this.words = words;
    this.low = low;
    this.high = high;
  }

  /**
   * Returns a tile with these words, or null if they hold no cell.
   * @param {Lattice} lattice
   * @param {number[]} corner
   * @param {Int32Array} words
   */
  static of({ sides: [, height, depth], columns }, corner, words) {
    const [low, high] = [
      [1024, 1024, 1024],
      [-1, -1, -1],
    ];
    const runs = (words.length / height) | 0;
    for (let k = 0; k < runs; k++) {
      const run = k & 1 ? runs - 1 - (k >> 1) : k >> 1; // the outer columns come first, so inner ones may be skipped
      const start = run * height;
      let first = 0;
      while (first < height && !words[start + first]) first++;
      if (first === height) continue;
      let last = height - 1;
      while (!words[start + last]) last--;
      low[1] = Math.min(low[1], first);
      high[1] = Math.max(high[1], last);
      low[2] = Math.min(low[2], run % depth);
      high[2] = Math.max(high[2], run % depth);
      const left = 32 * (((run / depth) | 0) % columns);
      if (low[0] <= left && left + 31 <= high[0]) continue;
      let bits = 0;
      for (let y = first; y <= last; y++) bits |= words[start + y];
      low[0] = Math.min(low[0], left + lowestBit(bits));
      high[0] = Math.max(high[0], left + 31 - Math.clz32(bits));
    }
    return high[0] < 0 ? null : new Tile(corner, words, low, high);
  }
}

export class Cells {
  /** @type {number | undefined} */
  #population;
  /** @type {{min: number[], max: number[]} | null | undefined} */
  #bounds;

  /** @param {Lattice} lattice @param {Map<number, Tile>} tiles */
  constructor(lattice, tiles = new Map()) {
    this.lattice = lattice;
    this.tiles = tiles;
  }

  /**
   * Frees the tiles' memory for other generations. These cells must not be used afterwards.
   * @param {Cells} [source] The cells that these were drafted from. Tiles that are shared with them are kept.
   */
  release(source) {
    for (const [key, tile] of this.tiles) if (source?.tiles.get(key) !== tile) this.lattice.spare.push(tile.words);
  }

  get bytes() {
    return this.tiles.size * (4 * this.lattice.tileWords + 300);
  }

  get population() {
    this.#population ??= this.count();
    return this.#population;
  }

  /** Returns the number of cells in `state`, or of all occupied cells if no state is given. @param {number} [state] */
  count(state) {
    const { lattice } = this;
    const { planes, planeWords } = lattice;
    let total = 0;
    for (const { words } of this.tiles.values()) {
      for (let at = 0; at < planeWords; at++) {
        let word = planes > 1 ? occupied(lattice, words, at) : words[at];
        for (let plane = 0; state && word && plane < planes; plane++) {
          word &= words[at + plane * planeWords] ^ (((state >> plane) & 1) - 1);
        }
        total += bitCount(word);
      }
    }
    return total;
  }

  get bounds() {
    if (this.#bounds !== undefined) return this.#bounds;
    const [min, max] = [Infinity, -Infinity].map((end) => [end, end, end]);
    for (const { corner, low, high } of this.tiles.values()) {
      for (const axis of AXES) {
        min[axis] = Math.min(min[axis], corner[axis] + low[axis]);
        max[axis] = Math.max(max[axis], corner[axis] + high[axis]);
      }
    }
    this.#bounds = this.tiles.size ? { min, max } : null;
    return this.#bounds;
  }

  /** @param {number[]} cell */
  stateAt(cell) {
    const tile = this.tiles.get(this.lattice.keyOf(cell));
    if (!tile) return 0;
    const x = cell[0] - tile.corner[0];
    const at = this.lattice.wordOf(x, cell[1] - tile.corner[1], cell[2] - tile.corner[2]);
    return stateIn(this.lattice, tile.words, at, x & 31);
  }
}

/** An edited copy of some cells. A tile is copied when it is first written, so the original stays unchanged. */
export class Draft {
  /** @type {Map<number, {corner: number[], words: Int32Array}>} */
  #changed = new Map();
  #cells;

  /** @param {Cells} cells */
  constructor(cells) {
    this.#cells = cells;
  }

  /** Returns the tile that holds a cell. Its words may be written. @param {number[]} cell */
  tileAt(cell) {
    const { lattice, tiles } = this.#cells;
    const key = lattice.keyOf(cell);
    let tile = this.#changed.get(key);
    if (!tile) {
      const [words, earlier] = [lattice.newWords(), tiles.get(key)];
      if (earlier) words.set(earlier.words);
      else words.fill(0);
      tile = { corner: lattice.cornerOf(cell), words };
      this.#changed.set(key, tile);
    }
    return tile;
  }

  /** Sets a run of cells along x, which starts at `cell`. @param {number[]} cell @param {number} state */
  set(cell, state, length = 1) {
    const { lattice } = this.#cells;
    for (let x = cell[0], left = length; left > 0; ) {
      const { corner, words } = this.tileAt([x, cell[1], cell[2]]);
      const at = lattice.wordOf(x - corner[0], cell[1] - corner[1], cell[2] - corner[2]);
      const bit = (x - corner[0]) & 31;
      const mask = bitsBelow(left) << bit;
      for (let plane = 0, own = at; plane < lattice.planes; plane++, own += lattice.planeWords) {
        words[own] = (state >> plane) & 1 ? words[own] | mask : words[own] & ~mask;
      }
      x += 32 - bit;
      left -= 32 - bit;
    }
  }

  done() {
    const { lattice } = this.#cells;
    const tiles = new Map(this.#cells.tiles);
    for (const [key, { corner, words }] of this.#changed) {
      const tile = Tile.of(lattice, corner, words);
      if (tile) tiles.set(key, tile);
      else tiles.delete(key);
    }
    return new Cells(lattice, tiles);
  }
}
