/**
 * The autosave of this tab's board. The browser keeps it, so that the server need keep nothing.
 *
 * A save is the last document from the server, and a journal of the edits that it does not hold yet. It goes to the
 * tab's own session storage at once, and a little later to the database, where it outlives the tab and may be large.
 * The server says which drawing a document belongs to, and each drawing has an entry in the database.
 */

import { lab } from "../state.js";
import { amend, hasEdits, newKey, onKeyChange, saveOf, write } from "./database.js";

/** @import {Entry, Save} from "../types.js" */

const VERSION = 1;
const NAME = "lifeplus";
const PAGE = Math.random().toString(36).slice(2, 10);
/** The commands that change the present drawing. If one begins another after all, `takeDocument` drops the journal. */
const WITHIN_A_DRAWING = new Set(
  "draw draw_unknown fill_unknown move rotate flip paste game_move choose_opponent switch select select_all".split(" "),
);

/**
 * This tab's save. If its journal goes on to other drawings and may never reach the server, the whole journal is
 * also stored under a second entry, `unsent`.
 * @type {Save & {isEdited: boolean, unsent?: Entry}}
 */
export const save = {
  version: VERSION,
  key: newKey(),
  document: null,
  journal: [],
  untouched: true,
  isEdited: false,
};

/**
 * The entry of each drawing that this connection has shown, by the server's number for it.
 * @type {Map<number, Entry>}
 */
const drawings = new Map();
/** The server's number for the drawing that `save` holds. @type {number | undefined} */
let drawing;
let writes = 0;
/** The last copy of `save` that went to the database. @type {Save | undefined} */
let written;

/** @param {Entry} one @returns {Entry} */
export function entryOf({ key, name, seen, view, hasJournal, fingerprint }) {
  return { key, name, seen, view, hasJournal, fingerprint };
}

/**
 * Records that the server's drawing of that number continues an earlier save.
 * @param {number} number
 * @param {Entry} entry
 */
export function goOnFrom(number, entry) {
  drawings.set(number, entryOf(entry));
}

/** Takes up this tab's save from before a reload. Call it before connecting. @param {Save} earlier */
export function resumeFrom(earlier) {
  Object.assign(save, { isEdited: !earlier.untouched }, earlier);
}

/** Forgets the numbers of drawings, since each connection gives its own. @param {number} restored */
export function reconnected(restored) {
  drawings.clear();
  drawing = restored;
}

/**
 * @param {{document: string, drawing: number, forkedFrom: number, isEdited: boolean, fingerprint: string}} message
 * @param {boolean} wasComplete Whether the server has sent the last state of the drawing that `save` holds.
 */
export function takeDocument({ document, drawing: number, forkedFrom, isEdited, fingerprint }, wasComplete) {
  if (number !== drawing) {
    if (drawing !== undefined) {
      if (save.hasJournal && wasComplete) write([nextCopy(save, save.isEdited ? save.document : null, [])]);
      goOnFrom(drawing, save);
    }
    Object.assign(save, entryOf(drawings.get(number) ?? { key: newKey(), name: drawings.get(forkedFrom)?.name }));
  }
  drawing = number;
  Object.assign(save, { document, isEdited, fingerprint });
}

/** Puts the viewpoint in the save, unless the screen already shows a later drawing. @param {unknown} view */
export function takeView(view) {
  if (lab.status && lab.status.drawing === drawing) save.view = view;
}

/** @param {string} key @param {string} name */
export async function rename(key, name) {
  for (const entry of entriesOf(key)) entry.name = name;
  await amend(key, { name });
}

/** @param {string} key */
function entriesOf(key) {
  return [save, ...drawings.values(), ...(save.unsent ? [save.unsent] : [])].filter((entry) => entry.key === key);
}

onKeyChange((key, other) => {
  for (const entry of entriesOf(key)) entry.key = other;
});

/** @param {Entry} entry @param {Save["document"]} document @param {Save["journal"]} journal @returns {Save} */
function nextCopy(entry, document, journal, untouched = false) {
  Object.assign(entry, { seen: { ...entry.seen, [PAGE]: ++writes }, hasJournal: journal.length > 0 });
  return { ...entryOf(entry), version: VERSION, document, journal, untouched, time: Date.now() };
}

/** Returns how many commands at the start of the journal are sure to belong to the present drawing. */
function commandsWithinDrawing() {
  const end = save.journal.findIndex(({ type }) => !WITHIN_A_DRAWING.has(type));
  return end < 0 ? save.journal.length : end;
}

/**
 * Returns a copy of this drawing for the database, if it is the user's work and has changed. Its journal stops before
 * any command that may start another drawing.
 */
function ownCopies() {
  const journal = save.journal.slice(0, commandsWithinDrawing());
  if (!save.isEdited && !hasEdits({ journal })) {
    written = undefined;
    return save.hasJournal ? [nextCopy(save, null, [])] : []; // the edits came to nothing
  }
  if (written?.key === save.key && written.document === save.document && !save.hasJournal && !journal.length) {
    if (JSON.stringify(written.view) !== JSON.stringify(save.view)) amend(save.key, { view: save.view }).catch(String);
    written.view = save.view;
    return [];
  }
  written = nextCopy(save, save.document, journal);
  return [written];
}

/**
 * Returns the copy that writes or deletes `save.unsent`, if one is needed.
 * @param {boolean} mayNotArrive Whether the server is away, or the page is closing.
 */
function unsentCopies(mayNotArrive) {
  const { unsent, journal } = save;
  if (unsent && !journal.length) {
    save.unsent = undefined;
    return [nextCopy(unsent, null, [])];
  }
  const finalOpenings = Number(save.untouched); // an opening at the journal's end holds no work
  if (!mayNotArrive || commandsWithinDrawing() + finalOpenings >= journal.length) return [];
  save.unsent ??= { key: newKey() };
  return [nextCopy(save.unsent, save.document, [...journal])];
}

/** Stores the save, and resolves to whether it would survive both a reload and the closing of the tab. */
export async function store(isLeaving = false) {
  const copies = [...ownCopies(), ...unsentCopies(isLeaving || !lab.online)];
  const inSession = keptInSession(save);
  if (!inSession && !written) copies.push(nextCopy(save, save.document, [...save.journal], true)); // for a reload only
  const inDatabase = await write(copies);
  if (!inDatabase) written = undefined;
  return inDatabase && (inSession || keptInSession(save) || keptInSession({ key: save.key })); // it may have shrunk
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

/** Reads this tab's save from before a reload. @returns {Promise<Save | undefined>} */
export async function ownSave() {
  try {
    const found = JSON.parse(sessionStorage.getItem(NAME) ?? "null");
    return found && ("journal" in found ? found : await saveOf(found.key));
  } catch {
    return undefined;
  }
}
