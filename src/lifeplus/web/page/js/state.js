/** The state that all parts of the page share, and the topics on which they hear of changes to it. */

/** @import {Frame, Library, Status} from "./types.js" */

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
export const darkSystem = matchMedia("(prefers-color-scheme: dark)");

export const lab = {
  /** @type {Status | null} */
  status: null,
  /** @type {Frame | null} */
  frame: null,
  /** @type {Library} */
  library: { shelves: [], patterns: [], rules: [], families: [], otherRules: [], objects: [] },
  /** How far a jump has come since the last frame. @type {{reached: string, goal: string} | null} */
  progress: null,
  online: true,
  /** Whether the browser has failed to store the autosave. */
  unsaved: false,
  /** @type {"draw" | "rub" | "line" | "rectangle" | "select" | "pan" | "explain" | "unknown"} */
  tool: "draw",
  /** The cell at which the pointer, a finger or the keyboard's cursor last pointed. @type {bigint[] | null} */
  pointed: null,
  /** How a paste combines with the cells beneath: or, xor, and, or copy. */
  pasteMode: "or",
  /** The state that drawing gives to cells. */
  ink: 1,
  /** Whether the board holds none of the user's work. It changes sooner than the server's `isEdited`. */
  untouched: true,
};

/** The settings that a reload and a link keep. Their names are stored, and so cannot change. */
export const settings = {
  /** @type {number | string} */
  speed: 30,
  pauseAtEnd: true,
  follow: false,
  volumeView: "cubes",
  /** Whether births at the walls are shown. */
  marks: false,
  /** Whether the coming births and deaths are marked. */
  changes: false,
  /** Whether objects are labelled. */
  labels: false,
  /** The computer's level in the active game, or 0 if the opponent is a person. */
  level: 0,
  computerPlays: "black",
  /** Whether a first click on a square only shows what the move would do. */
  previewing: false,
};

/**
 * - `status`: the status or the settings changed
 * - `frame`: a picture came
 * - `opened`: another pattern is on the board
 * - `reset`: the game is back at its start, and the picture shows that
 * - `aimed`: a volume's window was sent to a cell, which the views must now show
 * - `edited`: the user changed the cells or the world
 * - `machine`: another machine, or none, is on the board
 * - `saving`: the autosave is about to be stored
 * - `saved`: the browser has stored the autosave
 * - `sketch`: something that is drawn over the cells changed
 * - `pointed`: the user pointed at another cell
 * - `look`: the theme or the language changed
 * @typedef {"status" | "frame" | "opened" | "reset" | "aimed" | "edited" | "machine" | "saving" | "saved" | "sketch"
 *   | "pointed" | "look"} Topic
 */
const news = new EventTarget();

/** @param {Topic[]} topics @param {() => void} listener */
export function on(topics, listener) {
  for (const topic of topics) news.addEventListener(topic, listener);
}

/** @param {Topic} topic */
export function next(topic) {
  return new Promise((resolve) => news.addEventListener(topic, resolve, { once: true }));
}

/** @param {Topic} topic */
export function announce(topic) {
  news.dispatchEvent(new Event(topic));
}

/** @param {Partial<typeof settings>} changes */
export function adjust(changes) {
  Object.assign(settings, changes);
  announce("status");
  announce("sketch");
}

/** @param {bigint[] | null} cell Null leaves the last cell pointed at, since a finger that lifts points at nothing. */
export function pointAt(cell) {
  if (!cell || String(cell) === String(lab.pointed)) return;
  lab.pointed = cell;
  announce("pointed");
}

export function isSolid() {
  return lab.status?.world.size.length === 3;
}

/** Whether the world has that cell. A bounded axis of n cells starts at -floor(n / 2). @param {bigint[]} cell */
export function isOnBoard(cell) {
  return cell.every((at, axis) => {
    const side = BigInt(lab.status?.world.size[axis] ?? 0);
    return !side || (at >= -(side / 2n) && at <= (side - 1n) / 2n);
  });
}

/**
 * Calls `render` whenever the value that `key` returns changes, or the language or the theme does.
 * @param {(status: Status) => unknown} key
 * @param {(status: Status) => void} render
 */
export function watch(key, render) {
  let shown = "";
  on(["look"], () => {
    shown = "";
  });
  on(["status", "look"], () => {
    if (!lab.status) return;
    const wanted = JSON.stringify([key(lab.status)]);
    if (wanted === shown) return;
    shown = wanted;
    render(lab.status);
  });
}
