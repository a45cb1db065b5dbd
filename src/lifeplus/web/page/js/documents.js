/** A drawing as links and `.json` files hold it: the server's document, the user's name for it, and the viewpoint. */
import { entryOf, save } from "./net/autosave.js";
import { send } from "./net/connection.js";
import { allSaves, newKey } from "./net/database.js";
import { expectMachine } from "./panels/logic.js";
import { lab } from "./state.js";
import { takeViewpoint, viewpoint } from "./viewpoint.js";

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
 * Opens a drawing from outside. If Mine has the same work under the same name, the drawing goes on in that entry.
 * @param {Drawing} drawing
 * @param {() => boolean} isLatest The result of `beginOpening`.
 */
export async function bringIn({ document, title, view }, isLatest) {
  const name = typeof title === "string" ? title : undefined;
  const [{ answer }, saves] = await Promise.all([send("fingerprint", { document }, true), allSaves()]);
  const same = saves.find(
    (one) => answer && one.fingerprint === answer.fingerprint && !one.journal.length && one.name === (name ?? one.name),
  );
  if (!isLatest()) return;
  const entry = entryOf(same ?? { key: newKey(), name });
  const { error } = await send("open_link", { document, entry, viewpoint: view instanceof Object ? view : null });
  if (!error && view) takeViewpoint(view);
  else if (!error && lab.status?.machine) expectMachine();
}
