/** The player's replacement for the lab's `net/connection.js`. It answers the commands that the server would answer. */
import { toast } from "../../page/js/messages.js";
import { wholeNumber } from "../../page/js/numbers.js";
import { figure, say } from "../../page/js/preferences.js";
import { announce, lab } from "../../page/js/state.js";
import { Cells } from "./engine/cells.js";
import { pointOf, Refusal } from "./engine/lattice.js";
import { picture2D, picture3D } from "./pictures.js";
import { cellsOf, rleOf } from "./rle.js";
import { Runner } from "./runner.js";
import { runInSlices } from "./slices.js";
import { heldState, LAST_GENERATION, MOST_BYTES_KEPT, Timeline } from "./timeline.js";

/** @import {Command, Picture, Reply, Status} from "../../page/js/types.js" */
/** @import {Engine} from "./engine/stepping.js" */
/** @import {View} from "./pictures.js" */
/** @import {Moment} from "./timeline.js" */
/** @import {PatternData} from "./types.js" */

const MOST_CELLS_COPIED = 10 ** 7;
const MOST_UNDONE = 100;
const MOVES_IN_A_GAME = 40;

export const UNTIMED_SPEEDS = ["max"];
/** This is always empty, because no stroke waits for a server. @type {Command[]} */
export const unshown = [];
export const unsent = () => unshown;

/** @type {Runner} */
let runner;
/** @type {PatternData} */
let pattern;
/** The pattern that the page was written with. @type {Moment} */
let original;
/** @type {View | null} */
let view = null;
/** The present picture. It is undefined until a view asks for it. @type {Picture | null | undefined} */
let picture;
/** @type {{past: Timeline[], future: Timeline[], gesture?: number}} */
const edits = { past: [], future: [] };
let revision = 0;
/** The message of the last refusal. It is removed at the user's next command. @type {Element | undefined} */
let complaint;

/** @param {Engine} engine @param {PatternData} data */
export function open(engine, data) {
  const { generation, game } = data;
  const cells = cellsOf(engine.lattice, data, (state) => heldState(state, generation, engine.data.strobes));
  [pattern, original] = [data, { generation, cells }];
  runner = new Runner(new Timeline(engine, original, game), publish, complain);
  for (const cell of game?.moves ?? []) runner.timeline.move(pointOf(cell));
  publish();
}

export function present() {
  return runner.timeline.now;
}

/** @returns {Status} */
function status() {
  const { now, start, checkpoints, gameStatus, engine } = runner.timeline;
  const { world, liveStates } = engine.data;
  const { cells, extinctSince } = now;
  const decimals = (/** @type {number[]} */ cell) => cell.slice(0, world.size.length).map(String);
  const colours = Array.from({ length: world.colours > 1 ? world.colours : 0 }, (_, k) => k + 1);
  return {
    playing: runner.isPlaying,
    goal: runner.jump && String(runner.goal),
    engine: null,
    canUndo: edits.past.length > 0,
    canRedo: edits.future.length > 0,
    generation: String(now.generation),
    firstGeneration: String(checkpoints[0].generation),
    canReset: now.generation > start.generation || (!gameStatus && now.cells !== original.cells),
    drawing: 0,
    isEdited: revision > 0,
    revision,
    population: String(cells.population),
    populationWithoutMarks: String(liveStates?.reduce((sum, state) => sum + cells.count(state), 0) ?? cells.population),
    colours: colours.length ? Object.fromEntries(colours.map((state) => [state, String(cells.count(state))])) : null,
    bounds: cells.bounds && { min: decimals(cells.bounds.min), max: decimals(cells.bounds.max) },
    selection: null,
    world,
    outcome: extinctSince ? { kind: "extinct", since: String(extinctSince), period: null, shift: null } : null,
    name: pattern.name,
    author: pattern.author,
    comments: pattern.comments,
    machine: null,
    signals: [],
    game: gameStatus,
  };
}

/** Gives the views the present status and frame. */
function publish() {
  const { now, engine } = runner.timeline;
  const draw = engine.lattice.dimensions === 2 ? picture2D : picture3D;
  picture = undefined;
  lab.status = status();
  lab.frame = {
    status: lab.status,
    done: 0,
    record: null,
    births: null,
    get picture() {
      picture ??= draw(now.cells, engine.data, view);
      return picture;
    },
  };
  announce("status");
  announce("frame");
}

/** @param {unknown} error */
function complain(error) {
  if (!(error instanceof Refusal || error instanceof RangeError)) throw error;
  const text = error instanceof Refusal ? say(error.message, { n: figure(error.n, 20) }) : say("outOfMemory");
  complaint?.remove();
  complaint = toast(text, { error: true, lasting: true });
}

/**
 * Makes a change that can be undone. The changes of one gesture are undone together.
 * @param {(timeline: Timeline) => Timeline | void} change
 * @param {number} [gesture]
 */
function edit(change, gesture) {
  runner.interrupt();
  const before = runner.timeline.copy();
  runner.timeline = change(runner.timeline) ?? runner.timeline;
  if (gesture === undefined || gesture !== edits.gesture) edits.past.push(before);
  let bytes = 0;
  const isTooOld = (/** @type {Timeline} */ { now }) => {
    bytes += now.cells.bytes;
    return bytes > MOST_BYTES_KEPT;
  };
  const past = edits.past.slice(edits.past.findLastIndex(isTooOld) + 1).slice(-MOST_UNDONE);
  Object.assign(edits, { past, future: [], gesture });
  revision++;
}

/** Undoes or redoes one edit. @param {Timeline[]} from @param {Timeline[]} to */
function swap(from, to) {
  const timeline = from.pop();
  if (!timeline) return;
  runner.stop();
  to.push(runner.timeline.copy());
  [runner.timeline, edits.gesture] = [timeline, undefined];
  revision++;
}

function checkNoGame() {
  if (runner.timeline.game) throw new Refusal("onlyMoves");
}

/** @param {number} goal */
function goTo(goal) {
  const { now, checkpoints } = runner.timeline;
  if (goal > now.generation) checkNoGame();
  if (goal < checkpoints[0].generation) throw new Refusal("startsAt", checkpoints[0].generation);
  if (goal > LAST_GENERATION) throw new Refusal("endsAt", LAST_GENERATION);
  // Going back drops the later edits. An empty edit lets undo bring them back.
  if (checkpoints.some(({ isEdited, generation }) => isEdited && generation > goal)) edit(() => {});
  return runner.goTo(goal);
}

/** Reads a number such as `1,000`, `10^6` or `1e6`. @param {string} text */
function parseCount(text) {
  const count = wholeNumber(text);
  if (count === null || count < 0n) throw new Refusal("badGeneration");
  return Number(count);
}

/** @type {Record<string, (fields: any) => unknown>} */
const COMMANDS = {
  play() {
    checkNoGame();
    runner.play();
  },
  pause: () => runner.stop(),
  step({ by }) {
    const { now, checkpoints } = runner.timeline;
    return goTo(Math.max((runner.jump ? runner.goal : now.generation) + by, checkpoints[0].generation));
  },
  go_to: ({ generation }) => goTo(parseCount(generation)),
  /** Returns to the first generation as the user drew it. A second reset returns to the page's own pattern. */
  reset() {
    runner.stop();
    const { engine, start, now, game, checkpoints } = runner.timeline;
    const restarted = new Timeline(engine, now.generation > start.generation || game ? start : original, game);
    const losesEdits = restarted.start.cells !== start.cells || checkpoints.slice(1).some(({ isEdited }) => isEdited);
    if (losesEdits) edit(() => restarted);
    else runner.timeline = restarted;
  },
  undo: () => swap(edits.past, edits.future),
  redo: () => swap(edits.future, edits.past),
  draw({ cells, state, gesture }) {
    checkNoGame();
    edit((timeline) => timeline.replaceCells(timeline.drawn(cells.map(pointOf), state)), gesture);
  },
  erase() {
    runner.stop();
    edit((timeline) => timeline.replaceCells(new Cells(timeline.engine.lattice)));
  },
  copy() {
    const { now, engine } = runner.timeline;
    if (now.cells.population > MOST_CELLS_COPIED) throw new Refusal("tooManyToCopy", MOST_CELLS_COPIED);
    return runInSlices(rleOf(now.cells, now.generation, engine.data, pattern));
  },
  begin_game() {
    runner.stop();
    const game = new Timeline(runner.timeline.engine, present(), { maxMoves: MOVES_IN_A_GAME });
    if (game.gameStatus?.winner) throw new Refusal("needsBothColours");
    edit(() => game);
  },
  game_move: ({ cell }) => edit((timeline) => timeline.move(pointOf(cell))),
  leave_game: () => edit(({ engine, now }) => new Timeline(engine, now)),
};

/**
 * Runs a command. Unless the command is slow, it has taken effect when this returns.
 * @param {string} type
 * @param {Record<string, unknown>} [fields]
 * @returns {Promise<Reply>}
 */
export async function send(type, fields = {}) {
  complaint?.remove();
  try {
    const answer = COMMANDS[type](fields);
    if (!(answer instanceof Promise)) publish();
    return { answer: await answer };
  } catch (error) {
    complain(error);
    publish();
    return { error: String(error) };
  }
}

/**
 * The 2D view calls this with the area that it shows, before it asks for a picture.
 * @param {"view"} _type
 * @param {View} fields
 */
export function keepTold(_type, fields) {
  if (JSON.stringify(fields) !== JSON.stringify(view)) [view, picture] = [fields, undefined];
}
