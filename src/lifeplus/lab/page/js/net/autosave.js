/**
 * What the browser keeps, so that the server need keep nothing.
 *
 * A save is the last document from the server, and a journal of the edits that it does not hold yet. It goes to the
 * tab's own session storage at once, and a little later to a database, where it outlives the tab and may be large.
 * The server says which drawing a document belongs to. Each drawing has a key, which is new with each load of the page,
 * so that a copy of a tab never writes over the original's save.
 */

import { lab } from "../state.js";

/** @import {Command} from "../types.js" */
/** @typedef {{version: number, key: string, document: string | null, journal: Command[], view: unknown,
 *   untouched: boolean, name?: string, time?: number}} Save */

const VERSION = 1;
const NAME = "lifeplus";
const PAGE = Math.random().toString(36).slice(2);
/** The key of whatever else was done while the server was away. */
const UNSENT = `unsent-${PAGE}-`;
/** The commands that keep to one drawing, whatever the server makes of them. */
const WITHIN_A_DRAWING = new Set("draw move rotate flip paste game_move switch select select_all".split(" "));

/** @type {Save} */
export const save = {
  version: VERSION,
  key: newKey(),
  document: null,
  journal: [],
  view: null,
  untouched: true,
};

/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** The write to the database that is under way, which later saves join. @type {Promise<boolean> | null} */
let writing = null;
/** Copies that wait to be written, by key. @type {Map<string, Save>} */
const unwritten = new Map();
/** By the server's number. @type {Map<number, {key: string, name?: string}>} */
const drawings = new Map();
/** Another page's saves that ours go on from, by our key. Each is deleted at the first write, unless it has changed. @type {Map<string, Save>} */
const superseded = new Map();
let holdsWork = false;
/** The key of the last copy that had a journal. It is written again even if those edits came to nothing. @type {string | null} */
let journalled = null;

function newKey() {
  return `${Date.now()}-${Math.random()}-${PAGE}`;
}

/** The server's drawing of that number goes on from a save. @param {number} drawing @param {Save} earlier */
export function goOnFrom(drawing, earlier) {
  const given = drawings.get(drawing)?.key; // its document may have overtaken the reply that names it
  const key = given ?? (earlier.key.endsWith(PAGE) ? earlier.key : newKey());
  if (key === save.key) save.name = earlier.name;
  if (key !== earlier.key) superseded.set(key, earlier);
  drawings.set(drawing, { key, name: earlier.name });
}

/** @param {number} drawing The server's number. @param {string} name */
export function nameDrawing(drawing, name) {
  goOnFrom(drawing, { ...save, key: drawings.get(drawing)?.key ?? newKey(), name });
}

/** Before a connection: this tab's own save from before a reload. @param {Save} earlier */
export function resumeFrom(earlier) {
  Object.assign(save, { ...earlier, key: save.key });
  superseded.set(save.key, earlier);
  holdsWork = !earlier.untouched;
}

/** A new connection numbers its drawings anew. @param {number} drawing The one that it restored. */
export function reconnected(drawing) {
  drawings.clear();
  goOnFrom(drawing, save);
}

/** @param {{document: string, drawing: number, isEdited: boolean}} message */
export function takeDocument({ document, drawing, isEdited }) {
  const own = drawings.get(drawing) ?? { key: newKey(), name: undefined };
  drawings.set(drawing, own);
  Object.assign(save, own, { document });
  holdsWork = isEdited;
}

/** What the database is to hold. Commands that may start another drawing stay out of this one's save. */
function copies() {
  const end = save.journal.findIndex(({ type }) => !WITHIN_A_DRAWING.has(type));
  const journal = save.journal.slice(0, end < 0 ? undefined : end);
  const isWorthKeeping = holdsWork || journal.some(({ type }) => !type.startsWith("select"));
  const own = { ...save, journal, untouched: !isWorthKeeping, time: Date.now() };
  const rest = { ...own, key: UNSENT, name: undefined, untouched: false, journal: [...save.journal] };
  const isDue = isWorthKeeping || journalled === save.key;
  journalled = isWorthKeeping && journal.length ? save.key : null;
  return [...(isDue ? [own] : []), ...(end >= 0 && !lab.online && !save.untouched ? [rest] : [])];
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function table() {
  if (!database) {
    const opening = indexedDB.open(NAME, VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore("saves", { keyPath: "key" });
    database = resultOf(opening);
  }
  return (await database).transaction("saves", "readwrite").objectStore("saves");
}

/** Resolves to whether the save is safe from a reload. */
export async function store() {
  const inSession = keptInSession(save);
  const whole = inSession ? [] : [{ ...save, journal: [...save.journal], time: Date.now() }];
  for (const copy of [...whole, ...copies()]) unwritten.set(copy.key, copy);
  if (!unwritten.size) return true;
  writing ??= write();
  const inDatabase = await writing;
  if (inSession) return true;
  return keptInSession(save) || (inDatabase && keptInSession({ key: save.key })); // it may have shrunk meanwhile
}

/** @param {Save | {key: string}} value */
function keptInSession(value) {
  try {
    sessionStorage.setItem(NAME, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** A full disk refuses the transaction only after the request in it has succeeded. */
async function write() {
  try {
    for (const [ownKey, copy] of unwritten) {
      unwritten.delete(ownKey);
      const saves = await table();
      const earlier = superseded.get(ownKey);
      superseded.delete(ownKey);
      const stored = await resultOf(saves.get(earlier?.key ?? ownKey));
      if (earlier && stored?.document === earlier.document) saves.delete(earlier.key);
      if (lab.online && !copy.journal.length) saves.delete(UNSENT);
      saves.put({ ...copy, name: stored?.name ?? copy.name }); // another tab may have renamed it
      await new Promise((oncomplete, onabort) => Object.assign(saves.transaction, { oncomplete, onabort }));
    }
    return true;
  } catch {
    return false;
  } finally {
    writing = null;
  }
}

/** This tab's save from before a reload. @returns {Promise<Save | undefined>} */
export async function ownSave() {
  try {
    const found = JSON.parse(sessionStorage.getItem(NAME) ?? "null");
    return found && ("journal" in found ? found : await resultOf((await table()).get(found.key)));
  } catch {
    return undefined;
  }
}

/** Of every tab, open or closed, newest first. @returns {Promise<Save[]>} */
export async function allSaves() {
  try {
    /** @type {Save[]} */
    const saves = await resultOf((await table()).getAll());
    return saves.filter((one) => !one.untouched).sort((a, b) => timeOf(b) - timeOf(a));
  } catch {
    return [];
  }
}

/** @param {Save} one */
export function timeOf({ time, key }) {
  return time ?? Number.parseInt(key, 10);
}

/** @param {string} key @param {string} name */
export async function rename(key, name) {
  for (const own of [save, ...drawings.values()]) if (own.key === key) own.name = name;
  const saves = await table();
  const stored = await resultOf(saves.get(key));
  if (stored) await resultOf(saves.put({ ...stored, name }));
}

/** @param {string} key */
export async function forget(key) {
  await resultOf((await table()).delete(key));
}

/** Takes back `forget`. @param {Save} one */
export async function putBack(one) {
  await resultOf((await table()).put(one));
}
