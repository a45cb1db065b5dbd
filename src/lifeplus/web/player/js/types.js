/**
 * What an element's attributes hold. `worlds.py` and `contents.py` write it.
 *
 * @import {Exhibit, NamedRule, World} from "../../page/js/types.js"
 *
 * @typedef {object} WorldData
 * @property {World} world
 * @property {NamedRule[]} rules The rule's titles, if it has a name.
 * @property {number[]} sides Of a tile. The first is a multiple of 32.
 * @property {number[]} origin The corner of one tile.
 * @property {number} mostTiles
 * @property {number} farthest How far from the origin a cell may lie.
 * @property {number} planes
 * @property {boolean} strobes Whether cells are held in state 2 at odd generations.
 * @property {boolean} fillsSpace
 * @property {number[][] | null} halo For joined edges, lines of ghost cells: the length; x and y of the first ghost
 *   and of its source; and the steps of those four.
 * @property {{keys: string[], rule: string, before: string[], after: string}} rle
 * @property {string} program In base 64: a WebAssembly module, or a tree's lookup table. The table is given as
 *   differences of 32 bits from the entry before, with the lowest bytes of all of them first.
 * @property {boolean} isDeflated
 * @property {{results: number, walls: number, free: number}} [kernel] Of a circuit, as in `compiler/wasm.py`.
 * @property {number[][]} [offsets] Of a tree.
 *
 * @typedef {object} PatternData
 * @property {number} version Of both shapes.
 * @property {string | null} name
 * @property {string | null} author
 * @property {string} comments
 * @property {Exhibit[]} exhibits Its titles, if it is from the catalogue.
 * @property {number} generation
 * @property {number} population
 * @property {number} speed
 * @property {string | null} view
 * @property {{moves: number[][], maxMoves: number | null} | null} game
 * @property {number[]} corner
 * @property {string} cells The runs of RLE, from that corner.
 */

/**
 * Work that may be put off, or given up, at each `yield`.
 * @template T
 * @typedef {Generator<unknown, T, void>} Work
 */
export {};
