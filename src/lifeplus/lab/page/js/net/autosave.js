/**
 * What the browser keeps, so that the server need keep nothing.
 *
 * A save is the last document from the server, and a journal of the edits that it does not hold yet. It goes to the
 * tab's own session storage at once, and a little later to a database, where it outlives the tab and may be large.
 * Each load of the page writes under a new key, so a copy of a tab never writes over the original's save; and so does
 * each pattern that is opened, so that the drawing before it is kept.
 */

/** @import {Command} from "../types.js" */
/** @typedef {{version: number, key: string, document: string | null, journal: Command[], view: unknown,
 *   untouched: boolean, name?: string, time?: number}} Save */

const VERSION = 1;
const NAME = "lifeplus";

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
/** The save before the last pattern was opened. @type {Save | null} */
let previous = null;
/** The save that this one goes on from. It is deleted at the first write, unless another tab has changed it. @type {Save | null} */
let superseded = null;

function newKey() {
  return `${Date.now()}-${Math.random()}`;
}

/** What is on the board from now on is another pattern. */
export function startAnother() {
  previous = save.untouched ? previous : copyOfSave();
  Object.assign(save, { key: newKey(), name: undefined });
  superseded = null;
}

/** An opening that is refused or undone leaves the drawing that was there, which is not to be listed twice. */
function noticeReturn() {
  if (previous && previous.document === save.document && !save.untouched) {
    goOnFrom(previous);
    previous = null;
  }
}

function copyOfSave() {
  return { ...save, journal: [...save.journal], time: Date.now() };
}

/** @param {Save} earlier */
export function goOnFrom(earlier) {
  superseded = earlier;
  save.name = earlier.name;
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
  if (inSession && save.untouched) return true;
  noticeReturn();
  unwritten.set(save.key, copyOfSave());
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
      if (superseded && ownKey === save.key) {
        const { key, document } = superseded;
        superseded = null;
        const stored = await resultOf(saves.get(key));
        if (stored?.document === document) saves.delete(key);
      }
      saves.put(copy);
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
    return saves.sort((a, b) => timeOf(b) - timeOf(a));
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
  if (key === save.key) {
    save.name = name;
    await store();
  }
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
