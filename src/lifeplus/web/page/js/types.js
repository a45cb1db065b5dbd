/**
 * The shapes of what the server sends. Numbers that may be large are decimal strings.
 *
 * @typedef {{min: string[], max: string[]}} Box
 * @typedef {{kind: string, since: string, period: string | null, shift: string[] | null}} Outcome
 *
 * @typedef {object} World
 * @property {string} text
 * @property {string} rule
 * @property {string | null} name
 * @property {number[] | null} [birth] Null unless the rule is a plain list of neighbour counts.
 * @property {number[] | null} [survival]
 * @property {number} neighbours
 * @property {string} neighbourhood
 * @property {number} skew How far each row is drawn to the left of the row above it, in cells.
 * @property {number} states
 * @property {number} colours
 * @property {number[][] | null} palette Red, green and blue for each state, if the rule has colours of its own.
 * @property {string[] | null} stateNames
 * @property {(string | null)[]} size Null along an unbounded axis.
 * @property {string | null} edge
 * @property {string | null} joinedEdges Golly's letter, if the edges are not joined as on a plain torus.
 * @property {boolean} named Whether its squares have chess names.
 *
 * @typedef {object} Status
 * @property {boolean} playing
 * @property {string | null} goal
 * @property {string | null} engine
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {string} generation
 * @property {string} firstGeneration
 * @property {boolean} canReset
 * @property {boolean} [canIdentify] Whether the pattern had cells when it was opened or last edited.
 * @property {number} drawing The number of the autosave to which the scene belongs.
 * @property {boolean} isEdited Whether the board holds any of the user's own work.
 * @property {string | null} [guideStep] The step of the guided lessons that set up this board.
 * @property {number} revision It changes with every edit.
 * @property {string} population
 * @property {string} populationWithoutMarks
 * @property {Record<string, string> | null} colours
 * @property {Box | null} bounds
 * @property {Box | null} selection
 * @property {Box[] | null} [selectionParts] The selection, cut at the seams of a torus and wrapped onto the board.
 * @property {boolean} [isFloating] Whether the selected cells were lifted or pasted.
 * @property {string | null} [pasteMode] How the cells that float combine with those beneath, if that was chosen.
 * @property {string} [unknown] The cells that are marked as unknown, as `x,y x,y`.
 * @property {Box | null} [unknownBounds]
 * @property {World} world
 * @property {Outcome | null} outcome
 * @property {string | null} name
 * @property {string | null} author
 * @property {string} comments
 * @property {{name: string, at: number[], on: boolean, input: boolean, settled: boolean}[]} signals The inputs and
 *   outputs of the machine on the board. An output that has not settled means nothing yet.
 * @property {string | null} machine A key that differs from one machine to another.
 * @property {{turn: string | null, winner: string | null, moves: number, maxMoves: number | null} | null} game
 * @property {{level: number, plays: string} | null} [opponent] The computer, if it plays in the game.
 *
 * @typedef {object} RecordLine
 * @property {string} generation
 * @property {string} chips
 * @property {string | null} squares
 * @property {string} [player]
 * @property {string} [action]
 * @property {string} [square]
 *
 * @typedef {{imaginary: number[][], reflected: number[][]}} Births
 *
 * @typedef {object} Picture
 * @property {bigint[]} corner
 * @property {number[]} size
 * @property {number} level A block is 2^level cells a side.
 * @property {boolean} shaded Whether `values` are shades, not states.
 * @property {Uint8Array} values One value for each block, with x running fastest.
 *
 * @typedef {{status: Status, done: number, record: RecordLine[] | null, births: Births | null,
 *   picture: Picture | null}} Frame
 * @typedef {{answer?: any, error?: string, kind?: string, russian?: Record<string, string>, status?: Status}} Reply
 * @typedef {{type: string, id?: number, at?: string, entry?: Entry, [field: string]: unknown}} Command `at` is the
 *   generation on screen, and `entry` belongs to the save that the command opens. The server is sent neither.
 *
 * @typedef {{key: string, name?: string, seen?: Record<string, number>, view?: unknown, hasJournal?: boolean,
 *   fingerprint?: string}} Entry A drawing's place in the database. Its fingerprint changes with each edit.
 * @typedef {Entry & {version: number, document: string | null, journal: Command[], untouched: boolean, time?: number,
 *   deleted?: number}} Save `deleted` is the time at which the user deleted it.
 *
 * @typedef {{en: string, ru: string}} Words
 * @typedef {{name: string, title: Words, about: Words, group: string, rule?: string, number?: number | null,
 *   discoverer?: string | null, year?: number | null, aliases?: string[]}} Exhibit
 * @typedef {{name: string, title: Words, about: Words, rule: string, dimensions: number,
 *   demonstration: string, aliases?: string[], isFile?: boolean}} NamedRule
 * @typedef {{shelves: {group: string, title: Words}[], patterns: Exhibit[], rules: NamedRule[],
 *   families: {title: Words, about: Words, cards: string[]}[], otherRules: {name: string, rule: string}[],
 *   objects: {name: string, title: Words}[], findExamples?: FindExample[]}} Library
 * @typedef {{title: Words, about: Words, document: string, question: Record<string, string | boolean>}} FindExample
 */
export {};
