/** Drawing: cells go to the server in batches, and are shown meanwhile. */
import { toast } from "../messages.js";
import { send, unsent, unshown } from "../net/connection.js";
import { say } from "../preferences.js";
import { announce, isOnBoard, lab } from "../state.js";
import { isComputersTurn, sendMove } from "../turns.js";
import { needsPreview, previewMove } from "./move-preview.js";

/** @import {Command} from "../types.js" */

const LONGEST_BATCH = 50_000;
const DOUBLE_CLICK_MILLISECONDS = 500;

/** @type {Stroke | null} */
let current = null;
let lastMove = { cell: "", time: 0 };
let gestures = Date.now();

/** The line or rectangle that is being stretched. Its cells are shown as if they were drawn. */
export const sketch = { isShown: false, cells: /** @type {bigint[][]} */ ([]) };

/** Edits that share a gesture are one step of undo. */
export function newGesture() {
  return ++gestures;
}

export class Stroke {
  #gesture = newGesture();
  #passed = new Set();
  #busy = false;
  /** @type {string[][]} */
  queued = [];

  /** Whether the stroke marks cells as unknown, or takes that mark off, and does not change their states. */
  marksUnknown = lab.tool === "unknown";

  /**
   * Begins a stroke. One that starts on a cell of its own colour erases.
   * @param {bigint[]} cell
   * @param {number} stateThere
   */
  constructor(cell, stateThere) {
    const isUnknown = unknownCells().has(String(cell));
    const isOwn = this.marksUnknown ? isUnknown : stateThere === lab.ink && !isUnknown;
    this.state = lab.tool === "rub" || isOwn ? 0 : lab.ink;
    this.last = cell;
    current = this;
    this.lineTo(cell);
  }

  /** Draws every cell of the board on the way to that one, however far the pointer jumped. @param {bigint[]} cell */
  lineTo(cell) {
    const way = cell.map((at, axis) => Number(at - this.last[axis]));
    const length = Math.min(Math.max(...way.map(Math.abs)), LONGEST_BATCH / 2);
    for (let step = 0; step <= length; step++) {
      const next = this.last.map((at, axis) => at + BigInt(Math.round((way[axis] * step) / (length || 1))));
      if (!this.#passed.has(String(next)) && isOnBoard(next)) this.queued.push(next.map(String));
      this.#passed.add(String(next));
    }
    this.last = cell;
    if (!this.#busy) this.flush();
    announce("sketch");
  }

  async flush() {
    this.#busy = true;
    while (this.queued.length) {
      const { type, ...fields } = this.commandFor(this.queued.splice(0, LONGEST_BATCH));
      await send(type, fields);
    }
    this.#busy = false;
  }

  /** @param {string[][]} cells @returns {Command} */
  commandFor(cells) {
    const what = this.marksUnknown ? { type: "draw_unknown", on: this.state > 0 } : { type: "draw", state: this.state };
    return { ...what, cells, gesture: this.#gesture };
  }
}

/**
 * Handles a click on a cell. In the active game that is a move, and otherwise it starts a stroke.
 * @param {bigint[]} cell
 * @param {number} stateThere
 */
export function clickCell(cell, stateThere) {
  if (!lab.status?.game) return new Stroke(cell, stateThere);
  if (isComputersTurn()) toast(say("computersTurn"));
  else if (needsPreview(cell)) previewMove(cell);
  else makeMove(cell, lab.status.game.moves);
  return null;
}

/** @param {bigint[]} cell @param {number} seen How many moves the screen shows. */
function makeMove(cell, seen) {
  const isRepeat = lastMove.cell === String(cell) && performance.now() - lastMove.time < DOUBLE_CLICK_MILLISECONDS;
  const isWaiting = unsent().some((command) => command.type === "game_move" && command.seen === seen);
  lastMove = { cell: String(cell), time: performance.now() };
  if (!isRepeat && !isWaiting) sendMove(cell, seen);
  if (!lab.online) toast(say("moveWaits"));
}

/** Returns the strokes that no frame has shown yet, with the oldest first. @returns {Command[]} */
function pendingStrokes() {
  const shape = { type: "draw", cells: sketch.cells, state: lab.ink };
  return [...unshown, ...(current ? [current.commandFor(current.queued)] : []), shape];
}

/** Returns the cells that the user sees as unknown, each spelled as `x,y` or `x,y,z`. */
export function unknownCells() {
  const unknown = new Set(lab.status?.unknown ? lab.status.unknown.split(" ") : []);
  for (const { cells, on } of pendingStrokes()) {
    for (const cell of /** @type {string[][]} */ (cells)) unknown[on ? "add" : "delete"](String(cell));
  }
  return unknown;
}

/**
 * Returns the cells that were drawn but are not in the picture yet, with the oldest first.
 * @returns {{cell: bigint[], state: number}[]}
 */
export function pendingCells() {
  const batches = pendingStrokes().filter(({ type }) => type === "draw");
  return batches.flatMap(({ cells, state }) =>
    /** @type {string[][]} */ (cells).map((cell) => ({ cell: cell.map(BigInt), state: Number(state) })),
  );
}

/** Returns the state that the user sees in a cell. @param {bigint[]} cell */
export function stateAt(cell) {
  const drawn = pendingCells().findLast((other) => String(other.cell) === String(cell));
  const picture = lab.frame?.picture;
  if (drawn || !picture || picture.level) return drawn?.state ?? 0;
  const place = cell.map((at, axis) => Number(at - picture.corner[axis]));
  if (place.some((at, axis) => at < 0 || at >= picture.size[axis])) return 0;
  return picture.values[place.reduceRight((index, at, axis) => index * picture.size[axis] + at, 0)];
}
