/** One generation's cells. They never change until they are released, so that earlier generations can be kept as they are. */
import { AXES } from "./lattice.js";

/** @import {Lattice} from "./lattice.js" */

/** @param {number} word */
export function bitCount(word) {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** @param {number} word Not 0. */
export function lowestBit(word) {
  return 31 - Math.clz32(word & -word);
}

/** The bits below that place, which may lie outside the word. @param {number} place */
export function bitsBelow(place) {
  return place >= 32 ? -1 : place <= 0 ? 0 : ~(-1 << place);
}

/** The cells of a row of 32 that are not empty. @param {Lattice} lattice @param {Int32Array} words @param {number} at */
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

/** It is never empty. `low` and `high` are the corners of the least box round its cells, counted from its own. */
export class Tile {
  /** @param {number[]} corner @param {Int32Array} words @param {number[]} low @param {number[]} high */
  constructor(corner, words, low, high) {
    this.corner = corner;
    this.words = words;
    this.low = low;
    this.high = high;
  }

  /** Null if the words hold no cell. @param {Lattice} lattice @param {number[]} corner @param {Int32Array} words */
  static of({ sides: [, height, depth], columns }, corner, words) {
    const [low, high] = [
      [1024, 1024, 1024],
      [-1, -1, -1],
    ];
    const runs = (words.length / height) | 0;
    for (let k = 0; k < runs; k++) {
      const run = k & 1 ? runs - 1 - (k >> 1) : k >> 1; // outer columns first, since they may spare the others a look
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

  /** Nobody may use it afterwards. @param {Cells} [source] What it was drafted from, whose tiles it may share. */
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

  /** The cells in that state, or in any. @param {number} [state] */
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

/** Changes to some cells, which leave those as they were. */
export class Draft {
  /** @type {Map<number, {corner: number[], words: Int32Array}>} */
  #changed = new Map();
  #cells;

  /** @param {Cells} cells */
  constructor(cells) {
    this.#cells = cells;
  }

  /** The tile that holds a cell, with words that may be written. @param {number[]} cell */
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

  /** @param {number[]} cell The first of a run along x. @param {number} state */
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
