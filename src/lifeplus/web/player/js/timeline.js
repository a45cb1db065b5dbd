/** A game's present generation, and enough of its past to reach any other. */
import { Draft } from "./engine/cells.js";
import { Refusal } from "./engine/lattice.js";
import { runAtOnce } from "./slices.js";

/** @import {Cells} from "./engine/cells.js" */
/** @import {Engine} from "./engine/stepping.js" */
/** @import {Work} from "./types.js" */

/**
 * @typedef {object} Moment
 * @property {number} generation
 * @property {Cells} cells
 * @property {boolean} [isEdited] Whether an edit made this moment, so that stepping cannot compute it again.
 * @property {number} [extinctSince]
 */

export const LAST_GENERATION = 10 ** 15;
export const MOST_BYTES_KEPT = 2 ** 27;
const MOST_CHECKPOINTS = 256;
const TILE_WORDS_BETWEEN_CHECKPOINTS = 2 ** 22; // a few hundredths of a second
const PLAYERS = ["white", "black"];

export class Timeline {
  #workSinceCheckpoint = 0;
  /** @type {Moment} */
  #now;
  /** Whether a caller may hold the present moment. If none does, its memory is released after the next step. */
  #isSeen = true;

  /**
   * @param {Engine} engine
   * @param {Moment} start
   * @param {{maxMoves: number | null} | null} game The active game that begins at `start`, if there is one.
   */
  constructor(engine, start, game = null) {
    this.engine = engine;
    /** Reset returns to this moment, even after the oldest checkpoints have been dropped. */
    this.start = { ...start, isEdited: true };
    this.#now = this.start;
    /**
     * The kept moments, in order, up to the present. Any generation can be computed from the last one before it.
     * @type {Moment[]}
     */
    this.checkpoints = [this.start];
    this.game = game;
  }

  get now() {
    this.#isSeen = true;
    return this.#now;
  }

  get generation() {
    return this.#now.generation;
  }

  get isExtinct() {
    return this.#now.extinctSince !== undefined;
  }

  /** Returns a copy that has only the checkpoints that stepping cannot compute again. */
  copy() {
    const checkpoints = this.checkpoints.filter(({ isEdited }, k) => !k || isEdited);
    const copy = Object.assign(new Timeline(this.engine, this.start, this.game), { checkpoints });
    copy.#now = this.now;
    return copy;
  }

  /**
   * Steps one generation towards a later goal, or goes all the way to an earlier one. `now` is never half computed.
   * @param {number} goal
   * @returns {Work<void>}
   */
  *approach(goal) {
    if (goal > this.generation) {
      const next = yield* this.#after(this.#now, goal);
      if (!this.#isSeen) this.#now.cells.release();
      [this.#now, this.#isSeen] = [next, false];
      this.#workSinceCheckpoint += (next.cells.tiles.size + 1) * (this.engine.lattice.tileWords + 200);
      if (this.#workSinceCheckpoint > TILE_WORDS_BETWEEN_CHECKPOINTS) this.#addCheckpoint();
      return;
    }
    const kept = this.checkpoints.filter(({ generation }) => generation <= goal);
    const checkpoint = kept[kept.length - 1];
    let moment = checkpoint;
    while (moment.generation < goal) {
      const next = yield* this.#after(moment, goal);
      if (moment !== checkpoint) moment.cells.release();
      moment = next;
    }
    [this.#now, this.#isSeen, this.checkpoints] = [moment, true, kept];
  }

  /**
   * Returns the next moment. An empty board goes straight to the goal.
   * @param {Moment} moment
   * @param {number} goal
   * @returns {Work<Moment>}
   */
  *#after(moment, goal) {
    const { generation, cells, extinctSince } = moment;
    const canDie = !this.engine.data.fillsSpace;
    if (canDie && !cells.tiles.size) return { generation: goal, cells, extinctSince };
    const next = yield* this.engine.stepped(cells);
    const later = { generation: generation + 1, cells: next };
    if (!canDie || this.#hasLife(next)) return later;
    return { ...later, extinctSince: this.#hasLife(cells) ? later.generation : extinctSince };
  }

  /** Whether any of the cells is more than a mark. @param {Cells} cells */
  #hasLife(cells) {
    return this.engine.data.liveStates?.some((state) => cells.count(state)) ?? cells.tiles.size > 0;
  }

  /**
   * Keeps the present. If there are then too many checkpoints, it drops every second one, and next the oldest edits.
   */
  #addCheckpoint() {
    const { now } = this;
    let kept = [...this.checkpoints.filter(({ generation }) => generation < now.generation), now];
    const isTooMuch = () =>
      kept.length > MOST_CHECKPOINTS || kept.reduce((sum, { cells }) => sum + cells.bytes, 0) > MOST_BYTES_KEPT;
    if (isTooMuch()) kept = kept.filter((moment, k) => !k || moment.isEdited || (kept.length - k) % 2);
    while (isTooMuch()) {
      const nextEdit = kept.findIndex((moment, k) => k > 0 && moment.isEdited);
      kept = kept.slice(Math.max(1, nextEdit));
    }
    [this.checkpoints, this.#workSinceCheckpoint] = [kept, 0];
  }

  /** @param {Cells} cells */
  replaceCells(cells, generation = this.now.generation) {
    const edited = { generation, cells, isEdited: true };
    this.#now = edited;
    if (generation === this.start.generation) this.start = edited;
    this.#addCheckpoint();
  }

  /**
   * Returns the present cells with these points set to `state`. Points off the board are left out.
   * @param {number[][]} points
   * @param {number} state
   */
  drawn(points, state) {
    const { lattice, data } = this.engine;
    const draft = new Draft(this.now.cells);
    for (const cell of points.filter((cell) => lattice.isOnBoard(cell))) {
      lattice.checkNear(cell);
      draft.set(cell, heldState(state, this.now.generation, data.strobes));
    }
    const cells = draft.done();
    lattice.checkRoom(cells.tiles.size);
    return cells;
  }

  /** The status of the active game, in the form that the lab's server sends. */
  get gameStatus() {
    if (!this.game) return null;
    const [moves, { maxMoves }] = [this.now.generation - this.start.generation, this.game];
    const [white, black] = [1, 2].map((state) => this.now.cells.count(state));
    const goesOn = white && black && moves !== maxMoves;
    const winner = goesOn ? null : white === black ? "draw" : PLAYERS[Number(black > white)];
    return { turn: goesOn ? PLAYERS[moves % 2] : null, winner, moves, maxMoves };
  }

  /**
   * Removes the chip from a square, or puts the mover's chip on an empty square. The board then steps once.
   * @param {number[]} cell
   */
  move(cell) {
    const turn = this.gameStatus?.turn;
    if (!turn) throw new Refusal("gameOver");
    if (!this.engine.lattice.isOnBoard(cell)) throw new Refusal("offTheBoard");
    const cells = this.drawn([cell], this.now.cells.stateAt(cell) ? 0 : 1 + PLAYERS.indexOf(turn));
    this.replaceCells(runAtOnce(this.engine.stepped(cells)), this.now.generation + 1);
  }
}

/**
 * Returns the state that the engine holds. Under a rule that strobes, live cells are in state 2 at odd generations.
 * @param {number} state
 * @param {number} generation
 * @param {boolean} strobes
 */
export function heldState(state, generation, strobes) {
  return strobes && state ? 1 + (generation % 2) : state;
}
