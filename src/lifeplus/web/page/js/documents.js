/** A drawing as links and `.json` files hold it: the server's document, the user's name for it, and the viewpoint. */
import { entryOf, save } from "./net/autosave.js";
import { send } from "./net/connection.js";
import { allSaves, newKey } from "./net/database.js";
import { expectMachine } from "./panels/logic.js";
import { lab } from "./state.js";
import { takeViewpoint, viewpoint } from "./viewpoint.js";

/** @import {Save} from "./types.js" */
/** @typedef {{document: string, title?: unknown, view?: unknown}} Drawing */

/** Returns the open drawing, given its document. @param {string} document @returns {Drawing} */
export function openDrawing(document) {
  return { document, title: save.name, view: viewpoint() };
}

/** The document is not parsed, since that would round far coordinates. @param {Drawing} drawing */
export function fileOf({ document, title, view = null }) {
  return `${document.slice(0, -1)},${JSON.stringify({ title, view }).slice(1)}`;
}

/** @param {string} text @returns {Promise<Drawing>} */
export async function drawingIn(text) {
  const { title, view } = await new Response(text).json().catch(() => ({})); // the server says what is wrong with it
  return { document: text, title, view };
}

/**
 * Returns the entry of Mine that has the same work under the same name, or else a new entry.
 * @param {unknown} title
 * @param {string | undefined} fingerprint
 * @param {Save[]} saves
 */
function entryFor(title, fingerprint, saves) {
  const name = typeof title === "string" ? title : undefined;
  const same = saves.find(
    (one) => fingerprint && one.fingerprint === fingerprint && !one.journal.length && one.name === (name ?? one.name),
  );
  return entryOf(same ?? { key: newKey(), name });
}

/**
 * Makes a save of the `.json` file that the lab was started with, if there is one.
 * @param {Save[]} saves
 * @returns {Promise<Save | undefined>}
 */
export async function startingFile(saves) {
  const response = await fetch("saved-file.json");
  const file = response.ok && (await response.json());
  if (!file) return undefined;
  const { document, title, view } = await drawingIn(file.text);
  const entry = { ...entryFor(title, file.fingerprint, saves), view: view instanceof Object ? view : undefined };
  return { ...save, ...entry, document };
}

/**
 * Opens a drawing from outside.
 * @param {Drawing} drawing
 * @param {() => boolean} isLatest The result of `beginOpening`.
 */
export async function bringIn({ document, title, view }, isLatest) {
  const [{ answer }, saves] = await Promise.all([send("fingerprint", { document }, true), allSaves()]);
  if (!isLatest()) return;
  const entry = entryFor(title, answer?.fingerprint, saves);
  const { error } = await send("open_link", { document, entry, viewpoint: view instanceof Object ? view : null });
  if (!error && view) takeViewpoint(view);
  else if (!error && lab.status?.machine) expectMachine();
}
