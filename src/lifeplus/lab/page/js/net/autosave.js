/**
 * What the browser keeps, so that the server need keep nothing.
 *
 * A save is the last document from the server, and a journal of the edits that it does not hold yet. It goes to the
 * tab's own session storage at once, and a little later to a database, where it outlives the tab and may be large.
 * Each load of the page writes under a new key, so a copy of a tab never writes over the original's save.
 */

/** @import {Command} from "../types.js" */
/** @typedef {{version: number, key: string, document: string | null, journal: Command[], view: unknown,
 *   untouched: boolean}} Save */

const VERSION = 1;
const NAME = "lifeplus";
const SAVES_KEPT = 30;

/** @type {Save} */
export const save = {
  version: VERSION,
  key: `${Date.now()}-${Math.random()}`,
  document: null,
  journal: [],
  view: null,
  untouched: true,
};

/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** The write to the database that is under way, which later saves join. @type {Promise<boolean> | null} */
let writing = null;
let unwritten = false;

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
  unwritten = true;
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
    while (unwritten) {
      unwritten = false;
      const saves = await table();
      saves.put(save);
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

/** The newest drawing of any other tab, open or closed. Older ones are thinned out. @returns {Promise<Save | undefined>} */
export async function latestSave() {
  try {
    const keys = (await resultOf((await table()).getAllKeys())).filter((key) => key !== save.key);
    const saves = await table();
    for (const key of keys.slice(0, -SAVES_KEPT)) saves.delete(key);
    return keys.length ? await resultOf(saves.get(keys[keys.length - 1])) : undefined;
  } catch {
    return undefined;
  }
}
