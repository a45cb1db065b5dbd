/**
 * A window is a tile with a margin of its neighbours' cells. It is laid out as a tile is, with one more column on
 * either side.
 */

/** @import {Tile} from "./cells.js" */
/** @import {Lattice} from "./lattice.js" */

/**
 * A stepper applies the rule to one tile. The engine gathers the tile's window into `words()`, and `step` then writes
 * the tile's next generation into `next`.
 * @typedef {object} Stepper
 * @property {() => void} [beginGeneration]
 * @property {() => Int32Array} words
 * @property {(next: Int32Array, key: number, corner: number[]) => void} step Cells outside the board may get any state.
 */

export class WindowLayout {
  /** @param {Lattice} lattice */
  constructor(lattice) {
    const { sides, margins, columns, planes } = lattice;
    this.lattice = lattice;
    this.sheet = sides[1] + 2 * margins[1];
    this.sheets = sides[2] + 2 * margins[2];
    /** The words in a column, rounded up to whole SIMD vectors. */
    this.column = 4 * Math.ceil((this.sheet * this.sheets) / 4);
    this.plane = (columns + 2) * this.column;
    this.length = planes * this.plane;
    /** The index within a column of the tile's first row. */
    this.inset = margins[2] * this.sheet + margins[1];
  }

  /** @param {Int32Array} window @param {number[]} corner @param {Tile[]} sources */
  gather(window, corner, sources) {
    window.fill(0);
    for (const source of sources) this.#copy(window, corner, source);
  }

  /** @param {Int32Array} window @param {number[]} corner @param {Tile} tile */
  #copy(window, corner, { corner: own, words, low, high }) {
    const { sides, margins, columns, planes, planeWords, columnWords } = this.lattice;
    const right = (own[0] - corner[0]) >> 5;
    const down = (own[1] - corner[1]) | 0;
    const deep = (own[2] - corner[2]) | 0;
    const top = Math.max(low[1], -margins[1] - down);
    const rows = Math.min(high[1], sides[1] - 1 + margins[1] - down) - top + 1;
    const lastColumn = Math.min(high[0] >> 5, columns - right);
    const lastSheet = Math.min(high[2], sides[2] - 1 + margins[2] - deep);
    for (let plane = 0; plane < planes; plane++) {
      for (let column = Math.max(low[0] >> 5, -1 - right); column <= lastColumn; column++) {
        for (let z = Math.max(low[2], -margins[2] - deep); z <= lastSheet; z++) {
          const from = plane * planeWords + column * columnWords + z * sides[1] + top;
          const start = plane * this.plane + (column + right + 1) * this.column + this.inset;
          copyWords(words, from, window, start + (z + deep) * this.sheet + top + down, rows);
        }
      }
    }
  }
}

/**
 * @param {Int32Array} source
 * @param {number} from
 * @param {Int32Array} target
 * @param {number} to
 * @param {number} count
 */
export function copyWords(source, from, target, to, count) {
  if (count > 96) target.set(source.subarray(from, from + count), to);
  else for (let k = 0; k < count; k++) target[to + k] = source[from + k];
}
