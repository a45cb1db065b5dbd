/**
 * Stepping a tile by looking its cells up in a rule's decision tree, as `compiler/tree_lookup.py` describes.
 *
 * A memo for each tile holds its last window and the result. Only the cells whose neighbourhood differs from that
 * window are looked up again. This is right for any two generations, so going back and editing need no special care.
 */
import { lowestBit } from "./cells.js";
import { pointOf } from "./lattice.js";

/** @import {WorldData} from "../types.js" */
/** @import {Stepper, WindowLayout} from "./window.js" */

/** @typedef {{window: Int32Array, states: Uint8Array, result: Int32Array}} Memo */

/** Decodes the lookup table. See `WorldData.program`. @param {Uint8Array} program */
function tableOf(program) {
  const table = new Int32Array(program.length / 4);
  for (let at = 0, entry = 0; at < table.length; at++) {
    for (let byte = 0; byte < 4; byte++) entry = (entry + (program[byte * table.length + at] << (8 * byte))) | 0;
    table[at] = entry;
  }
  return table;
}

/** @param {WindowLayout} layout @param {WorldData} data @param {Uint8Array} program @returns {Stepper} */
export function treeStepper(layout, { offsets }, program) {
  const { sides, margins, planes, planeWords, tileWords, columns } = layout.lattice;
  const table = tableOf(program);
  // A memo's states have a byte for each cell of the tile and its margin, with x running fastest.
  const width = sides[0] + 2 * margins[0];
  const volume = width * layout.sheet * layout.sheets;
  const distances = Int32Array.from(offsets?.map(pointOf) ?? [], ([x, y, z]) => (z * layout.sheet + y) * width + x);
  /** For each cell of a memo, this holds 32 times its word in the tile plus its bit, or -1 if it is in the margin. */
  const places = new Int32Array(volume).fill(-1);
  for (let at = 0; at < 32 * planeWords; at++) {
    const [x, y, z] = [at % sides[0], Math.floor(at / sides[0]) % sides[1], Math.floor(at / sides[0] / sides[1])];
    places[(layout.inset + z * layout.sheet + y) * width + margins[0] + x] =
      32 * layout.lattice.wordOf(x, y, z) + (x & 31);
  }
  const stateAfterEmpty = distances.reduce((at) => table[at], 0);
  const [due, isDue] = [new Int32Array(volume), new Uint8Array(volume)];
  const words = new Int32Array(layout.length);
  /** @type {Map<number, Memo>[]} */
  let [memos, earlier] = [new Map(), new Map()];

  /** @returns {Memo} */
  function emptyMemo() {
    const result = new Int32Array(tileWords).map((_, at) => -((stateAfterEmpty >> Math.floor(at / planeWords)) & 1));
    return { window: new Int32Array(layout.length), states: new Uint8Array(volume), result };
  }

  /**
   * Brings the memo's states up to date, lists the cells to look up in `due`, and returns their number.
   * @param {Memo} memo
   */
  function takeChanges({ window, states }) {
    let count = 0;
    for (let plane = 0; plane < planes; plane++) {
      for (let column = 0; column < columns + 2; column++) {
        const start = plane * layout.plane + column * layout.column;
        for (let row = 0; row < layout.column; row++) {
          for (let changes = window[start + row] ^ words[start + row]; changes; changes &= changes - 1) {
            const x = 32 * (column - 1) + lowestBit(changes) + margins[0];
            if (x < 0 || x >= width) continue;
            const cell = row * width + x;
            states[cell] ^= 1 << plane;
            for (let k = 0; k < distances.length; k++) {
              const reader = cell - distances[k];
              if (reader < 0 || reader >= volume || isDue[reader] || places[reader] < 0) continue;
              isDue[reader] = 1;
              due[count++] = reader;
            }
          }
        }
      }
    }
    window.set(words);
    return count;
  }

  /** @param {Memo} memo @param {number} count */
  function lookUp({ states, result }, count) {
    for (let k = 0; k < count; k++) {
      const cell = due[k];
      let state = 0;
      for (let level = 0; level < distances.length; level++) state = table[state + states[cell + distances[level]]];
      const bit = places[cell] & 31;
      for (let plane = 0, at = places[cell] >> 5; plane < planes; plane++, at += planeWords) {
        result[at] = (result[at] & ~(1 << bit)) | (((state >> plane) & 1) << bit);
      }
      isDue[cell] = 0;
    }
  }

  return {
    beginGeneration() {
      [memos, earlier] = [new Map(), memos];
    },
    words: () => words,
    step(next, key) {
      const memo = earlier.get(key) ?? emptyMemo();
      memos.set(key, memo);
      lookUp(memo, takeChanges(memo));
      next.set(memo.result);
    },
  };
}
