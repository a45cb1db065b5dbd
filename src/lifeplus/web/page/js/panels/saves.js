/** My patterns: every autosave of this browser, to open, name, export and delete. */

import { fileOf } from "../documents.js";
import { card, find, iconButton, make, offerFile, pictureUrl } from "../dom.js";
import { ask, toast } from "../messages.js";
import { entryOf, rename, save } from "../net/autosave.js";
import { beginOpening, catchingUp, send, storeAutosave } from "../net/connection.js";
import { allSaves, forget, putBack, saveOf, timeOf } from "../net/database.js";
import { figure, language, say } from "../preferences.js";
import { lab, next, on } from "../state.js";
import { takeViewpoint, viewpoint } from "../viewpoint.js";
import { closePanelOnPhones } from "./tabs.js";

/** @import {Save} from "../types.js" */
/** @typedef {{url: string, name: string | null, isGame: boolean, generation: string, population: string}} Preview */

/**
 * The preview of each save, by its key, with the document that it was made from.
 * @type {Map<string, {document: string, preview: Preview}>}
 */
const previews = new Map();
let rendering = 0;
/** The last deletions, with the message that offers to undo them all. @type {{saves: Save[], message?: Element}} */
let deleted = { saves: [] };

/** Opens a save, and resolves to whether it is now on the board. @param {Save} listed */
export async function openSave(listed) {
  const isLatest = beginOpening();
  closePanelOnPhones();
  while (lab.online && save.journal.length && !lab.unsaved) await next("status"); // it may not be up to date yet
  if (listed.key === save.key) return isLatest();
  if (!lab.online) {
    toast(say("offline"), { error: true });
    return false;
  }
  const stored = (await saveOf(listed.key)) ?? listed;
  const { document, journal } = stored;
  if (document && journal.length && (await send("preview", { document })).error) return false;
  return isLatest() && sendSave(stored);
}

/**
 * Sends a save and its journal without waiting in between, so that no other command can come between them.
 * @param {Save} one
 */
async function sendSave({ document, journal, ...earlier }) {
  const entry = entryOf({ ...earlier, hasJournal: journal.length > 0 });
  const opening = { document, entry, viewpoint: entry.view, afresh: entry.hasJournal };
  const opened = document ? send("open_link", opening) : send("erase", { entry });
  const edits = journal.flatMap((command) => [...catchingUp(command.at), command]);
  const replies = edits.map(({ type, ...fields }) => send(type, { at: "", ...fields, id: undefined }));
  const isLatest = beginOpening();
  const { error } = await opened;
  if (!error) takeViewpoint(entry.view);
  await Promise.all(replies);
  return !error && isLatest();
}

/** @param {Save} one */
async function previewOf({ key, document }) {
  const known = previews.get(key);
  if (!document || known?.document === document) return known?.preview;
  const { answer } = await send("preview", { document }, true);
  if (!answer) return undefined;
  if (known) URL.revokeObjectURL(known.preview.url);
  const preview = { ...answer, url: pictureUrl(answer.data) };
  previews.set(key, { document, preview });
  return preview;
}

/**
 * Downloads a save. One that has a journal is opened first, since only the server can turn those edits into a document.
 * @param {Save} one
 * @param {string} name
 */
async function exportSave(one, name) {
  if (one.journal.length && !(await openSave(one))) return;
  const text = one.journal.length ? (await send("document")).answer?.text : one.document;
  const view = one.key === save.key ? viewpoint() : one.view;
  if (text) offerFile(fileOf({ document: text, title: one.name, view }), `${name}.json`);
}

/** @param {Save} one */
async function deleteSave(one) {
  const earlier = deleted.message?.isConnected ? deleted.saves.filter(({ key }) => key !== one.key) : [];
  const saves = [...earlier, one];
  const offer = { label: say("undo"), accept: () => Promise.all(saves.map(putBack)).then(render) };
  deleted.message?.remove();
  deleted = {
    saves,
    message: toast(say(earlier.length ? "deletedSeveral" : "deleted", { n: saves.length }), { offer }),
  };
  await forget(one.key, one.key === save.key);
  render();
}

/** @param {Save} one @param {Preview | undefined} preview */
function saveCard(one, preview) {
  const exhibit = lab.library.patterns.find(({ name }) => name === preview?.name);
  const usual = preview?.isGame ? say("activeGame") : (exhibit?.title[language()] ?? preview?.name ?? say("untitled"));
  const name = one.name ?? usual;
  const figures = preview && { generation: figure(preview.generation), population: figure(preview.population) };
  const time = new Date(timeOf(one)).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
  const about = one.journal.length ? say("unsentEdits") : figures ? say("saveFigures", figures) : "";
  const item = card("", name, [about, time], () => openSave(one));
  if (preview) item.children[0].prepend(make("img", { alt: "", src: preview.url }));
  item.children[0].ariaPressed = String(one.key === save.key);
  const askForName = async () => {
    const wanted = (await ask(say("whichName"), name))?.trim();
    if (wanted) await rename(one.key, wanted).then(() => storeAutosave());
  };
  item.append(
    iconButton("draw", say("rename"), askForName),
    iconButton("save", say("export"), () => exportSave(one, name)),
    iconButton("erase", say("delete"), () => deleteSave(one)),
  );
  return item;
}

/** Shows the list at once, and then fetches the pictures one by one. */
async function render() {
  if (find("#mine").hidden) return;
  const own = ++rendering;
  const saves = await allSaves();
  if (own !== rendering) return;
  const cards = saves.map((one) => saveCard(one, previews.get(one.key)?.preview));
  find("#saves").replaceChildren(...cards);
  find("#no-saves").hidden = saves.length > 0;
  for (const [k, one] of saves.entries()) {
    if (previews.get(one.key)?.document === one.document) continue;
    const preview = await previewOf(one);
    if (own !== rendering) return;
    cards[k].replaceWith(saveCard(one, preview));
  }
}

find("[aria-controls=mine]").addEventListener("click", render);
// After the first click of a double click, another card may have slid under the pointer.
find("#saves").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
on(["look", "saved"], render);
addEventListener("focus", render);
