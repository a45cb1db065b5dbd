/** The connection to the server. It comes back by itself, and brings the server up to date from the autosave. */

import { toast, whileOpening } from "../messages.js";
import { language, say } from "../preferences.js";
import { adjust, announce, lab, on, reducedMotion, settings } from "../state.js";
import { goOnFrom, reconnected, save, store, takeDocument } from "./autosave.js";
import { decodeFrame } from "./frames.js";
import { keepRuleFiles, ruleFiles } from "./rule-files.js";

/** @import {Command, Reply} from "../types.js" */

export const UNTIMED_SPEEDS = ["max", "doubling"];
const RETRY_MILLISECONDS = 400;
const OPENINGS = new Set([
  "library",
  "open_file",
  "open_text",
  "open_link",
  "begin_game",
  "collide",
  "open_found",
  "formula",
  "guide_step",
]);
const CELL_EDITS = new Set([
  ..."draw erase erase_outside fill invert move rotate flip step_inside paste paste_mode game_move switch".split(" "),
  ..."draw_unknown fill_unknown clear_unknown".split(" "),
]);
const EDITS = new Set([...CELL_EDITS, "world", "count", "counts", "choose_opponent"]);
const MOVES_IN_TIME = new Set(["go_to", "step", "play", "reset"]);
/** What these commands select depends on the cells, and so on the generation. */
const SELECTIONS_OF_CELLS = new Set(["select_object", "select_less"]);
const JOURNALLED = new Set([
  ...OPENINGS,
  ...EDITS,
  ...SELECTIONS_OF_CELLS,
  "select",
  "select_all",
  "undo",
  "redo",
  "leave_game",
]);

/** @type {WebSocket | undefined} */
let socket;
/** @type {Map<number, (reply: Reply) => void>} */
const awaited = new Map();
/**
 * The latest command of each type that sets a view or a speed. A new connection needs them again.
 * @type {Map<string, Command>}
 */
const standing = new Map();
let lastId = 0;
let lastOpening = 0;
let statusAsOf = 0;
let tooLargeToSave = false;
/** The last error's message, which is removed once a later command succeeds. @type {Element | undefined} */
let complaint;

/** Strokes that no frame has shown yet. @type {Command[]} */
export let unshown = [];

/**
 * Sends a command. Errors are shown unless `quiet`. An edit made with no connection is sent once there is one.
 * @param {string} type
 * @param {Record<string, unknown>} [fields] An opening may have `settings`, which suit the pattern that it opens. They
 *   take effect just before it, and the drawing that is left keeps its own.
 * @returns {Promise<Reply>}
 */
export async function send(type, { settings: suitable, ...fields } = {}, quiet = false) {
  /** @type {Command} */
  const command = { type, ...fields };
  if (!lab.online && (type === "undo" || type === "redo") && !save.journal.length) {
    toast(say("undoIsOffline"), { error: true });
    return {};
  }
  // While the server is away, the screen does not show what an earlier opening or undo will bring.
  const isOnScreen = lab.online || save.journal.every((other) => EDITS.has(other.type));
  if ((EDITS.has(type) || SELECTIONS_OF_CELLS.has(type)) && isOnScreen) command.at ??= lab.status?.generation;
  if (OPENINGS.has(type) || CELL_EDITS.has(type)) lab.untouched = OPENINGS.has(type);
  if (OPENINGS.has(type)) {
    lastOpening++;
    announceSaving();
  }
  if (type === "draw" || type === "draw_unknown") unshown.push(command);
  if (JOURNALLED.has(type)) {
    save.journal.push(command);
    storeAutosave();
  }
  if (suitable) adjust(suitable);
  const earlierComplaint = complaint;
  const reply = await (OPENINGS.has(type) || type === "paste" ? whileOpening(transmit(command)) : transmit(command));
  if (reply.error) {
    save.journal = save.journal.filter((other) => other !== command);
    if (JOURNALLED.has(type)) storeAutosave();
    if (!quiet) showError(reply);
  } else if (reply.status) {
    if (JOURNALLED.has(type) || MOVES_IN_TIME.has(type)) earlierComplaint?.remove();
    if (EDITS.has(type) || type === "undo" || type === "redo") announce("edited");
    if (OPENINGS.has(type)) {
      lab.frame = null;
      announce("opened");
    }
  }
  return reply;
}

/**
 * Call this before slow work that ends by opening a pattern, which must not replace one that the user opens meanwhile.
 * Returns a function that says whether this opening is still the latest.
 */
export function beginOpening() {
  const own = ++lastOpening;
  return () => own === lastOpening;
}

/** Returns the edits that are waiting for a connection. */
export function unsent() {
  return save.journal.filter(({ id }) => id === undefined);
}

/**
 * Sends a setting if it has changed, and again on each new connection.
 * @param {string} type
 * @param {Record<string, unknown>} fields
 */
export function keepTold(type, fields) {
  const { id: _, ...told } = standing.get(type) ?? {};
  if (JSON.stringify(told) === JSON.stringify({ type, ...fields })) return;
  standing.set(type, { type, ...fields });
  send(type, fields);
}

/** @param {string} text An error or a note of that reply. @param {Reply} reply */
export function translated(text, { russian }) {
  return (language() === "ru" && russian?.[text]) || text;
}

/** @param {Reply} reply @param {{label: string, accept: () => void}} [offer] */
export function showError(reply, offer) {
  const cause = translated(reply.error ?? "", reply);
  complaint = toast(say("failed", { cause, Cause: cause[0].toUpperCase() + cause.slice(1) }), { error: true, offer });
}

/** @param {Command} command @returns {Promise<Reply>} */
function transmit(command) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.resolve({});
  command.id = ++lastId;
  socket.send(JSON.stringify({ ...command, at: undefined, entry: undefined }));
  return new Promise((resolve) => awaited.set(lastId, resolve));
}

/** Lets the viewpoint be saved, unless it may already be meant for a pattern that is on its way. */
function announceSaving() {
  if (!save.journal.some(({ type, id }) => OPENINGS.has(type) && !(Number(id) <= statusAsOf))) announce("saving");
}

export async function storeAutosave(isLeaving = false) {
  save.untouched = lab.untouched;
  announceSaving();
  noteSaving(await store(isLeaving));
  announce("saved");
  announce("status");
}

/** Shows or hides the warning. It stays for as long as a reload, or closing the tab, would lose something. @param {boolean} saved */
function noteSaving(saved) {
  const unsaved = !saved || tooLargeToSave;
  if (unsaved === lab.unsaved) return;
  lab.unsaved = unsaved;
  announce("status");
}

/**
 * Connects, and reconnects when needed. Resolves once the server holds the autosave, or else a first pattern.
 * @returns {Promise<void>}
 */
export function connect() {
  return new Promise((ready) => {
    socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/socket`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => resume().then(ready);
    socket.onmessage = ({ data }) => (typeof data === "string" ? onMessage(JSON.parse(data)) : show(data));
    socket.onclose = () => {
      for (const resolve of awaited.values()) resolve({});
      awaited.clear();
      Object.assign(lab, { online: false, progress: null });
      announce("status");
      setTimeout(() => connect().then(ready), RETRY_MILLISECONDS);
    };
  });
}

/**
 * Returns the commands that bring the server to the generation on screen, since the autosave may be of an earlier one.
 * @param {string | undefined} generation
 */
export function catchingUp(generation) {
  return generation ? [{ type: "catch_up", generation }] : [];
}

async function resume() {
  const wasPlaying = lab.status?.playing;
  const welcome = { type: "welcome", play: !reducedMotion && !save.journal.length };
  lab.online = true;
  statusAsOf = lastId + 1; // until then the server's board is empty
  const restored = transmit(
    save.document ? { type: "restore", document: save.document, viewpoint: save.view } : welcome,
  );
  if (ruleFiles.length) transmit({ type: "know_rules", texts: ruleFiles });
  const shown = save.journal.length ? [] : catchingUp(lab.status?.generation);
  const edits = save.journal.flatMap((command) => [...catchingUp(command.at), command]);
  const replies = [...standing.values(), ...edits, ...shown, ...(wasPlaying ? [{ type: "play" }] : [])].map(transmit);
  const reply = await restored;
  if (reply.error) showError(reply);
  else if (reply.status) reconnected(reply.status.drawing);
  await Promise.all(replies);
}

/** @param {any} message */
function onMessage(message) {
  if (message.type === "reply") {
    statusAsOf = Math.max(statusAsOf, message.id);
    lab.status = message.status ?? lab.status;
    if (message.ruleFiles) keepRuleFiles(message.ruleFiles);
    const entry = save.journal.find(({ id }) => id === message.id)?.entry;
    if (entry && !message.error) goOnFrom(message.status.drawing, entry);
    const hasLaterEdits = save.journal.some(
      ({ type, id }) => (EDITS.has(type) || OPENINGS.has(type)) && !(Number(id) <= message.id),
    );
    if (message.status && !hasLaterEdits) lab.untouched = !message.status.isEdited;
    announce("status");
    for (const note of message.notes) toast(translated(note, message));
    awaited.get(message.id)?.(message);
    awaited.delete(message.id);
  } else if (message.type === "autosave") {
    const wasComplete = !tooLargeToSave;
    if (message.tooLarge || message.document) tooLargeToSave = Boolean(message.tooLarge);
    if (message.tooLarge) return noteSaving(false);
    const journal = save.journal.filter(({ id }) => id === undefined || id > message.done);
    if (!message.document && journal.length === save.journal.length) return;
    save.journal = journal;
    if (message.document) takeDocument(message, wasComplete);
    storeAutosave();
  } else if (message.type === "progress") {
    lab.progress = message;
    announce("status");
  } else if (message.type === "failure") {
    showError(message);
  }
}

/**
 * Shows a frame. The server is told that it was seen only at the next paint, so a hidden or slow page gets few frames.
 * @param {ArrayBuffer} data
 */
function show(data) {
  const [frame, from] = [decodeFrame(data), socket];
  requestAnimationFrame(() => from?.readyState === WebSocket.OPEN && from.send('{"type":"seen"}'));
  if (frame.done < statusAsOf && (!lab.frame || frame.status.world.text !== lab.status?.world.text)) return;
  Object.assign(lab, { frame, progress: null });
  unshown = unshown.filter(({ id }) => id === undefined || id > frame.done);
  if (frame.done >= statusAsOf) {
    lab.status = frame.status;
    announce("status");
  }
  announce("frame");
}

on(["status"], () => keepTold("settings", { speed: settings.speed, pause_at_end: settings.pauseAtEnd }));
