/**
 * The saves of every tab, in the browser's database.
 *
 * A save's `seen` is a version vector: for each load of the page that has written it, the number of the last write.
 * A copy replaces a stored save only if it includes all of that save's writes. Otherwise two tabs have changed the same
 * drawing differently, and the copy gets a new key.
 *
 * A deleted save leaves a mark, since its drawing may still be open. Only an edit of that drawing brings it back.
 */

/** @import {Save} from "../types.js" */

const NAME = "lifeplus";
const VERSION = 1;
const LEFT_BEHIND = "lifeplus.unwritten.";
const MILLISECONDS_MARKED_DELETED = 7 * 24 * 3600 * 1000;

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
 * Writes copies of saves, and resolves to whether all were written. An empty copy deletes its save. A copy that
 * the browser refuses is tried again with the next ones.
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
    try {
      await writeOne(copy);
      if (unwritten.get(key) === copy) unwritten.delete(key);
    } catch {
      succeeded = false;
    }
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
  if (stored?.deleted && stored.fingerprint === copy.fingerprint && !hasEdits(copy)) {
    saves.put({ ...copy, deleted: stored.deleted });
  } else if (!stored || stored.deleted || hasSeen(copy, stored)) {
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

/** Whether a save's journal does more than select. @param {Pick<Save, "journal">} one */
export function hasEdits({ journal }) {
  return journal.some(({ type }) => !type.startsWith("select"));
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
    if (copy) await writeOne(copy);
    localStorage.removeItem(name);
  }
}

/** Resolves to the saves that hold the user's work, with the newest first. @returns {Promise<Save[]>} */
export async function allSaves() {
  try {
    await writeLeftovers().catch(String); // they stay where they are, for another try
    /** @type {Save[]} */
    const saves = await resultOf((await table()).getAll());
    for (const { key, deleted } of saves) {
      if (deleted && Date.now() - deleted > MILLISECONDS_MARKED_DELETED) (await table()).delete(key);
    }
    return saves.filter((one) => !one.untouched && !one.deleted).sort((a, b) => timeOf(b) - timeOf(a));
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

/** Deletes a save. The open drawing keeps its cells, which a reload may need. @param {string} key */
export function forget(key, isOpen = false) {
  return amend(key, { deleted: Date.now(), ...(isOpen ? {} : { document: null, journal: [] }) });
}

/** Undoes `forget`, unless the drawing has been saved again since. @param {Save} one */
export async function putBack(one) {
  const saves = await table();
  const stored = await resultOf(saves.get(one.key));
  if (!stored || stored.deleted)
    await resultOf(saves.put({ ...(stored?.document ? stored : one), deleted: undefined }));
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
