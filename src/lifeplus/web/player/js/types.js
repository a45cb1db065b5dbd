/**
 * The JSON in an element's attributes, which `render/player/worlds.py` and `contents.py` write. One notebook may hold
 * elements from several releases, and the first script to run plays them all.
 *
 * @import {Exhibit, NamedRule, World} from "../../page/js/types.js"
 *
 * @typedef {object} WorldData
 * @property {World} world
 * @property {NamedRule[]} rules The rule's titles, if it has a name.
 * @property {number[]} sides The sides of a tile. The first is a multiple of 32.
 * @property {number[]} origin The corner of one tile. Along a bounded axis, it is one cell before the board.
 * @property {number} mostTiles
 * @property {number} farthest How far from the origin a cell may lie.
 * @property {number} planes
 * @property {boolean} strobes Whether cells are held in state 2 at odd generations.
 * @property {boolean} fillsSpace
 * @property {number[] | null} [liveStates] The states that count in the population, if the rule's others are marks.
 * @property {number[][] | null} halo The lines of ghost cells, if edges are twisted or shifted. Each line has its
 *   length, x and y of its first ghost, x and y of that ghost's source, and the step of each of these four coordinates.
 * @property {{keys: string[], rule: string, before: string[], after: string}} rle
 * @property {string} program A WebAssembly module or a tree's lookup table, in base 64. Each entry of a table is
 *   stored as its 32-bit difference from the entry before. The lowest bytes of all entries come first.
 * @property {boolean} isDeflated
 * @property {{results: number, walls: number, free: number}} [kernel] A circuit's addresses. See `compiler/wasm.py`.
 * @property {number[][]} [offsets] The neighbour that each level of a tree reads.
 *
 * @typedef {object} PatternData
 * @property {number} version The version of both PatternData and WorldData.
 * @property {string | null} name
 * @property {string | null} author
 * @property {string} comments
 * @property {Exhibit[]} exhibits The pattern's titles, if it is from the catalogue.
 * @property {number} generation
 * @property {number} population
 * @property {number} speed
 * @property {string | null} view
 * @property {{moves: number[][], maxMoves: number | null} | null} game
 * @property {Record<string, number[]> | null} [labels] Texts to show on the board, and the cell of each.
 * @property {number[]} corner
 * @property {string} cells The runs of RLE, starting at `corner`.
 */

/**
 * Work that can be paused or abandoned at each `yield`.
 * @template T
 * @typedef {Generator<unknown, T, void>} Work
 */
export {};
