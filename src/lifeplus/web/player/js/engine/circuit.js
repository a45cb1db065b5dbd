/** Stepping a tile by a rule's circuit, which `compiler/wasm.py` has printed. */
import { bitsBelow } from "./cells.js";
import { bounceTarget } from "./edges.js";
import { copyWords } from "./window.js";

/** @import {WorldData} from "../types.js" */
/** @import {Stepper, WindowLayout} from "./window.js" */

const PAGE_WORDS = 1 << 14;

/**
 * All players share this memory, because browsers allow a page only a few. Nothing is kept in it between tiles.
 * @type {WebAssembly.Memory | undefined}
 */
let memory;

/** @param {WindowLayout} layout @param {WorldData} data @param {Uint8Array<ArrayBuffer>} program @returns {Stepper} */
export function circuitStepper(layout, { kernel, world }, program) {
  const { results, walls, free } = /** @type {NonNullable<WorldData["kernel"]>} */ (kernel);
  const { sides, columns, planes, planeWords, columnWords, last, dimensions } = layout.lattice;
  memory ??= new WebAssembly.Memory({ initial: 1 });
  const shared = memory;
  const lacking = Math.ceil((free + layout.length + layout.column) / PAGE_WORDS) - shared.grow(0);
  shared.grow(Math.max(0, lacking));
  const instance = new WebAssembly.Instance(new WebAssembly.Module(program), { player: { memory: shared } });
  const stepColumn = /** @type {(west: number) => void} */ (instance.exports.step);
  let [all, window] = [new Int32Array(), new Int32Array()];

  /**
   * Writes a mask for each wall, of the cells at which births beyond that wall land.
   * @param {number[]} corner The first cell of a column.
   */
  function markWalls(corner) {
    for (let wall = 0; wall < 2 * dimensions; wall++) {
      const [axis, start] = [wall >> 1, walls + wall * layout.column];
      const at = bounceTarget(layout.lattice, axis, wall % 2 === 1) - corner[axis];
      all.fill(axis ? 0 : bitsBelow(at + 1) & ~bitsBelow(at), start, start + layout.column);
      if (!axis || at < -1 || at > sides[axis]) continue;
      if (axis === 2) all.fill(-1, start + (at + 1) * layout.sheet, start + (at + 2) * layout.sheet);
      else for (let z = 0; z < layout.sheets; z++) all[start + z * layout.sheet + at + 1] = -1;
    }
  }

  return {
    words() {
      if (!all.length) {
        all = new Int32Array(shared.buffer); // the old view becomes empty when another player grows the memory
        window = all.subarray(free, free + layout.length);
      }
      return window;
    },
    step(next, _key, corner) {
      for (let column = 0; column < columns && corner[0] + 32 * column <= last[0]; column++) {
        if (world.edge === "reflect") markWalls(corner.with(0, corner[0] + 32 * column));
        stepColumn(4 * (free + column * layout.column));
        for (let plane = 0; plane < planes; plane++) {
          const [from, to] = [
            results + plane * layout.column + layout.inset,
            plane * planeWords + column * columnWords,
          ];
          for (let z = 0; z < sides[2]; z++) copyWords(all, from + z * layout.sheet, next, to + z * sides[1], sides[1]);
        }
      }
    },
  };
}
