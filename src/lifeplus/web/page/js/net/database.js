/**
 * The saves of every tab, in the browser's database.
 *
 * A save's `seen` is a version vector: for each load of the page that has written it, the number of the last write.
 * A copy replaces a stored save only if it includes all of that save's writes. Otherwise two tabs have changed the same
 * drawing differently, and the copy gets a new key.
 */

/** @import {Save} from "../types.js" */

const NAME = "lifeplus";
const VERSION = 1;
const LEFT_BEHIND = "lifeplus.unwritten.";

/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** The writing that is under way, which later copies join. @type {Promise<boolean> | null} */
let writing = null;
/** The copies that have not been written yet, by key. @type {Map<string, Save>} */
const unwritten = new Map();
/** @type {(key: string, newKey: string) => void} */
let keyChanged = () => {};

export function newKey() {
  return `${Date.now()}-${Math.random()}`;
}

/** @param {typeof keyChanged} listener */
export function onKeyChange(listener) {
  keyChanged = listener;
}

/**
 * Writes copies of saves, and resolves to whether all were written. An empty copy deletes its save.
 * @param {Save[]} copies
 */
export async function write(copies) {
  for (const copy of copies) {
    unwritten.delete(copy.key);
    unwritten.set(copy.key, copy);
  }
  if (unwritten.size) writing ??= writeAll();
  return writing ?? true;
}

async function writeAll() {
  let succeeded = true;
  for (const [key, copy] of unwritten) {
    await writeOne(copy).catch(() => {
      succeeded = false;
    });
    if (unwritten.get(key) === copy) unwritten.delete(key);
  }
  writing = null;
  return succeeded;
}

/**
 * Waits for the whole transaction, since a full disk fails it only after its request has succeeded.
 * @param {Save} copy
 */
async function writeOne(copy) {
  const [saves, key] = [await table(), copy.key];
  /** @type {Save | undefined} */
  const stored = await resultOf(saves.get(key));
  const isEmpty = !copy.document && !copy.journal.length;
  if (!stored || hasSeen(copy, stored)) {
    const isSame = stored?.document === copy.document && !stored.journal.length && !copy.journal.length;
    const name = stored?.name ?? copy.name; // another tab may have renamed it
    isEmpty ? saves.delete(key) : saves.put({ ...copy, name, seen: isSame ? stored.seen : copy.seen });
  } else if (!isEmpty && !hasSeen(stored, copy)) {
    const other = newKey();
    for (const own of [copy, ...unwritten.values()]) if (own.key === key) own.key = other;
    keyChanged(key, other);
    saves.put(copy);
  }
  await new Promise((oncomplete, onabort) => Object.assign(saves.transaction, { oncomplete, onabort }));
}

/**
 * Whether `later` includes every write of `earlier`. The first release's saves have no `seen`.
 * @param {Save} later
 * @param {Save} earlier
 */
function hasSeen(later, earlier) {
  return Object.entries(earlier.seen ?? {}).every(([page, last]) => (later.seen?.[page] ?? 0) >= last);
}

/**
 * Puts unwritten copies in local storage, since a closing page cannot wait for the database. The next page that lists
 * the saves writes them.
 */
export function leaveBehind() {
  try {
    for (const copy of unwritten.values()) localStorage.setItem(LEFT_BEHIND + newKey(), JSON.stringify(copy));
  } catch {
    // It is too large for there, and the write that has begun may still end.
  }
}

async function writeLeftovers() {
  for (const name of Object.keys(localStorage).filter((name) => name.startsWith(LEFT_BEHIND))) {
    const copy = JSON.parse(localStorage.getItem(name) ?? "null");
    localStorage.removeItem(name);
    if (copy) await writeOne(copy);
  }
}

/** Resolves to the saves that hold the user's work, with the newest first. @returns {Promise<Save[]>} */
export async function allSaves() {
  try {
    await writeLeftovers();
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

/** Reads a save, after any writes that are under way. @param {string} key @returns {Promise<Save | undefined>} */
export async function saveOf(key) {
  await writing;
  return resultOf((await table()).get(key));
}

/** Changes some fields of a save, unless it has been deleted. @param {string} key @param {Partial<Save>} changes */
export async function amend(key, changes) {
  await writing;
  const saves = await table();
  const stored = await resultOf(saves.get(key));
  if (stored) await resultOf(saves.put({ ...stored, ...changes }));
}

/** @param {string} key */
export async function forget(key) {
  await resultOf((await table()).delete(key));
}

/** Undoes `forget`, unless the drawing has been saved again since. @param {Save} one */
export async function putBack(one) {
  const saves = await table();
  if (!(await resultOf(saves.count(one.key)))) await resultOf(saves.put(one));
}

async function table() {
  if (!database) {
    const opening = indexedDB.open(NAME, VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore("saves", { keyPath: "key" });
    database = resultOf(opening);
  }
  return (await database).transaction("saves", "readwrite").objectStore("saves");
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
