/** Reading the runs that a page was written with, and writing the board as RLE or RLE3. */
import { Cells, Draft, lowestBit, occupied, stateIn } from "./engine/cells.js";
import { pointOf } from "./engine/lattice.js";

/** @import {Tile} from "./engine/cells.js" */
/** @import {Lattice} from "./engine/lattice.js" */
/** @import {PatternData, Work, WorldData} from "./types.js" */

const LONGEST_LINE = 70;
const LETTERS = 24;
const [A, P] = [65, 112];

/**
 * @param {Lattice} lattice
 * @param {PatternData} pattern
 * @param {(state: number) => number} held Converts a state to the engine's state.
 */
export function cellsOf(lattice, { corner, cells: runs }, held) {
  const [draft, start] = [new Draft(new Cells(lattice)), pointOf(corner)];
  const cell = [...start];
  for (let at = 0, count = 0, group = 0; at < runs.length; at++) {
    const [letter, code] = [runs[at], runs.charCodeAt(at)];
    if (code >= 48 && code <= 57) count = 10 * count + code - 48;
    else if (code >= P) group = code - P + 1;
    else {
      const axis = letter === "$" ? 1 : letter === "/" ? 2 : 0;
      const state = letter === "o" ? 1 : code >= A && code < A + LETTERS ? group * LETTERS + code - A + 1 : 0;
      if (state) draft.set(cell, held(state), count || 1);
      cell[axis] += count || 1;
      for (let lower = 0; lower < axis; lower++) cell[lower] = start[lower];
      count = group = 0;
    }
  }
  return draft.done();
}

/**
 * Groups the tiles by their coordinate along an axis, in ascending order.
 * @param {Tile[]} tiles
 * @param {number} axis
 */
function bands(tiles, axis) {
  /** @type {Map<number, Tile[]>} */
  const found = new Map();
  for (const tile of tiles.toSorted((a, b) => a.corner[axis] - b.corner[axis])) {
    if (!found.get(tile.corner[axis])?.push(tile)) found.set(tile.corner[axis], [tile]);
  }
  return [...found.values()];
}

/**
 * Calls `visit` for each occupied cell, in reading order.
 * @param {Cells} cells
 * @param {(x: number, y: number, z: number, state: number) => void} visit
 * @returns {Work<void>}
 */
function* visitCells({ lattice, tiles }, visit) {
  for (const slab of bands([...tiles.values()], 2)) {
    const strips = bands(slab, 1).map((strip) => bands(strip, 0).flat());
    for (let z = 0; z < lattice.sides[2]; z++) {
      for (const strip of strips) {
        for (let y = 0; y < lattice.sides[1]; y++) {
          for (const { corner, words } of strip) {
            for (let left = 0; left < lattice.sides[0]; left += 32) {
              const at = lattice.wordOf(left, y, z);
              for (let word = occupied(lattice, words, at); word; word &= word - 1) {
                const bit = lowestBit(word);
                visit(corner[0] + left + bit, corner[1] + y, corner[2] + z, stateIn(lattice, words, at, bit));
              }
            }
          }
          yield;
        }
      }
    }
  }
}

/** @param {Cells} cells @param {number[]} corner @param {WorldData} data @returns {Work<string[]>} */
function* linesOfRuns(cells, corner, { planes, strobes }) {
  const isLettered = planes > 1 && !strobes;
  const lines = [""];
  const put = (/** @type {number} */ count, /** @type {string} */ tag) => {
    const token = count > 1 ? count + tag : count ? tag : "";
    if (lines[lines.length - 1].length + token.length > LONGEST_LINE) lines.push("");
    lines[lines.length - 1] += token;
  };
  // The run that is being gathered ends before (x, y, z).
  let [[x, y, z], length, state] = [corner, 0, 0];
  const endRun = () => {
    const group = Math.floor((state - 1) / LETTERS);
    const codes = [...(group > 0 ? [P + group - 1] : []), A + ((state - 1) % LETTERS)];
    put(length, isLettered ? String.fromCharCode(...codes) : "o");
  };
  yield* visitCells(cells, (cellX, cellY, cellZ, own) => {
    if (cellX !== x || cellY !== y || cellZ !== z || own !== state) {
      endRun();
      put(cellZ - z, "/");
      put(cellY - (cellZ > z ? corner[1] : y), "$");
      put(cellX - (cellZ > z || cellY > y ? corner[0] : x), isLettered ? "." : "b");
      length = 0;
    }
    [x, y, z, state] = [cellX + 1, cellY, cellZ, own];
    length++;
  });
  endRun();
  put(1, "!");
  return lines;
}

/** @param {string} tag @param {string | null} text */
function tagged(tag, text) {
  return text ? text.split(/\r\n|[\n-\r\x85\u2028\u2029]/).map((line) => `#${tag} ${line}`.trimEnd()) : [];
}

/**
 * @param {Cells} cells
 * @param {number} generation
 * @param {WorldData} data
 * @param {PatternData} pattern
 * @returns {Work<string>}
 */
export function* rleOf(cells, generation, data, { name, author, comments }) {
  const { min, max } = cells.bounds ?? { min: [0, 0, 0], max: [-1, -1, -1] };
  const [width, height, depth] = min.map((at, axis) => max[axis] - at + 1);
  const { keys, rule, before, after } = data.rle;
  const isFlat = cells.lattice.dimensions === 2;
  const reach = Math.max(...[...min, ...max].map((at) => Math.max(-2 * at, 2 * at + 1)));
  const cube = Math.max(reach, ...data.world.size.map((side) => Number(side ?? 30)));
  const first = isFlat
    ? ["#CXRLE", `Pos=${min[0]},${min[1]}`, ...(generation ? [`Gen=${generation}`] : [])]
    : ["3D version=1", `size=${cube}`, `pos=${min.map((at) => at + Math.floor(cube / 2))}`, `gen=${generation}`];
  return [
    [...first, ...keys].join(" "),
    ...[tagged("N", name), tagged("O", author), tagged("C", comments), before].flat(),
    isFlat ? `x = ${width}, y = ${height}, rule = ${rule}` : `x=${width} y=${height} z=${depth} rule=${rule}`,
    (yield* linesOfRuns(cells, min, data)).join("\n"),
    after,
  ].join("\n");
}
