/** Opening and saving patterns through files, the clipboard and links. */
import { toClipboard } from "./clipboard.js";
import { bringIn, drawingIn, fileOf, openDrawing } from "./documents.js";
import { card, find, offerFile, takesText } from "./dom.js";
import { toast } from "./messages.js";
import { save } from "./net/autosave.js";
import { beginOpening, send } from "./net/connection.js";
import { isLink, LinkRefusal, linkTo, readLink } from "./net/links.js";
import { insert } from "./panels/library.js";
import { say } from "./preferences.js";
import { adjust, isSolid, lab, settings } from "./state.js";
import { pictureOfVolume } from "./views/volume.js";

const MOST_FILE_MEGABYTES = 45;
const USUAL_SPEED = 30;
const FORMATS = { flat: ["rle", "mc", "cells", "lif"], solid: ["rle3", "mc3"] };
const MODELS = ["glb", "stl"];
const SAVED_GAME = /^\s*\{\s*"version"/;
const SOUP_ID = /^\s*soup:\S+\s*$/;
const PICTURES = { flat: ["png", "gif", "plot"], solid: ["view", "solidGif", "plot"] };

const openDialog = find("#open-dialog", HTMLDialogElement);
const saveDialog = find("#save-dialog", HTMLDialogElement);
const fileInput = find("#file", HTMLInputElement);
const textInput = find("#text", HTMLTextAreaElement);
let lastCopied = "";
/** The Open dialog's last text, if the server refused it. It is shown again, for the user to correct. */
let refusedText = "";

/** @param {number} bytes */
function refusedAsTooLarge(bytes) {
  const tooLarge = bytes > MOST_FILE_MEGABYTES << 20;
  if (tooLarge) toast(say("fileTooLarge", { n: MOST_FILE_MEGABYTES }), { error: true });
  return tooLarge;
}

/** Resolves to a file's name and its bytes in base 64, or to null if it cannot be read. @param {File} file */
async function contentsOf(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file.slice(0, file.size, "application/octet-stream"));
  await new Promise((onloadend) => Object.assign(reader, { onloadend }));
  return reader.error ? null : [file.name, String(reader.result).replace(/^.*?(,|$)/, "")];
}

/**
 * Opens a pattern that has no speed of its own. It does not inherit a machine's, at which it would flash past.
 * @param {string} command
 * @param {Record<string, unknown>} fields
 */
async function openPlainPattern(command, fields) {
  const hadMachine = lab.status?.machine;
  const reply = await send(command, fields);
  if (hadMachine && !lab.status?.machine) adjust({ speed: USUAL_SPEED });
  return reply;
}

/**
 * Opens the first pattern file, or else the first rule file. All go in one command, so a failure changes nothing.
 * @param {File[]} files
 */
async function openFiles(files) {
  const isRule = (/** @type {File} */ { name }) => /\.(rule|table|tree)(\.txt)?$/i.test(name);
  const patterns = files.filter((file) => !isRule(file));
  const chosen = [...patterns.slice(0, 1), ...files.filter(isRule)];
  if (!chosen.length || refusedAsTooLarge(chosen.reduce((bytes, { size }) => bytes + size, 0))) return;
  if (patterns.length > 1) toast(say("oneFileOpened", { name: patterns[0].name }));
  const isLatest = beginOpening();
  if (SAVED_GAME.test(await chosen[0].slice(0, 64).text().catch(String))) {
    return bringIn(await drawingIn(await chosen[0].text()), isLatest);
  }
  const [first, ...rules] = await Promise.all(chosen.map(contentsOf));
  if (!first || rules.includes(null)) return toast(say("unreadable"), { error: true });
  return isLatest() && openPlainPattern("open_file", { name: first[0], data: first[1], rule_files: rules });
}

/** @param {string} text @returns {Promise<import("./types.js").Reply | void>} */
async function openText(text) {
  if (isLink(text)) return openLink(text);
  if (refusedAsTooLarge(text.length)) return;
  if (SOUP_ID.test(text)) return openPlainPattern("library", { name: text.trim(), play: false });
  return SAVED_GAME.test(text) ? openDocument(text) : openPlainPattern("open_text", { text });
}

/** @param {string} text */
async function openDocument(text) {
  const isLatest = beginOpening();
  return bringIn(await drawingIn(text), isLatest);
}

/** @param {string} link */
export async function openLink(link) {
  const isLatest = beginOpening();
  try {
    await bringIn(await readLink(link), isLatest);
  } catch (error) {
    toast(say(error instanceof LinkRefusal ? error.message : "badLink"), { error: true });
  }
}

/**
 * Pastes text. If the board holds none of the user's work, a pattern that was not copied here replaces it.
 * @param {string} text
 */
async function pasteText(text) {
  const ours = text.replaceAll("\r", "").trim() === lastCopied.trim();
  const vacant = lab.untouched && lab.status?.population !== "0";
  const whole = isLink(text) || SOUP_ID.test(text) || SAVED_GAME.test(text);
  const replaces = !lab.status?.game && vacant && !ours; // in a game the server refuses the paste
  if (whole || replaces) return openText(text);
  if (refusedAsTooLarge(text.length)) return;
  if ((await insert({ text }, () => openText(text))) && !ours)
    toast(say("pasted"), { offer: { label: say("openAlone"), accept: () => openText(text) } });
}

/**
 * Pastes the clipboard. If the browser does not allow reading it, the Open dialog is shown for the user to paste into.
 */
export async function paste() {
  const text = await navigator.clipboard?.readText().catch(() => "");
  if (text) pasteText(text);
  else showOpenDialog();
}

/** Copies the selection, or else the board. Resolves to whether that succeeded. */
export function copy() {
  return toClipboard(cellsToCopy());
}

async function cellsToCopy() {
  const { answer } = await send("copy");
  if (!answer) return undefined;
  lastCopied = answer.text;
  return { text: answer.text, confirmation: "copied" };
}

export function shareLink() {
  return toClipboard(linkToCopy());
}

async function linkToCopy() {
  const { answer } = await send("document");
  if (!answer) return undefined;
  const whole = await linkTo(openDrawing(answer.text));
  const link = whole ?? (answer.recipe && (await linkTo(openDrawing(answer.recipe))));
  if (link) return { text: link, confirmation: whole ? "linkCopied" : "machineLinkCopied" };
  toast(say("linkTooLong"), { offer: { label: say("saveFile"), accept: () => download(formats()[0]) } });
  return undefined;
}

function formats() {
  const kind = isSolid() ? "solid" : "flat";
  const documents = lab.status?.game ? ["game"] : lab.status?.machine ? ["machine"] : [];
  return [...documents, ...FORMATS[kind], "page", ...PICTURES[kind], ...(isSolid() ? MODELS : [])];
}

/** @param {string} format */
async function fileIn(format) {
  if (format === "game" || format === "machine") {
    const { answer } = await send("document");
    return answer && { content: fileOf(openDrawing(answer.text)), extension: "json" };
  }
  if (format === "view") return { content: await pictureOfVolume(), extension: "png" };
  const picture = format === "solidGif" ? "gif" : PICTURES.flat.find((one) => one === format);
  const view = isSolid() ? settings.volumeView.replace("diagonal", "sheets") : null;
  const { answer } = await (format === "page"
    ? send("page", {
        view: isSolid() ? settings.volumeView : null,
        speed: Number(settings.speed) || null,
        title: save.name,
      })
    : send(
        picture ? "picture" : MODELS.includes(format) ? "model" : "export",
        picture ? { format: picture, view } : MODELS.includes(format) ? { format } : { format, title: save.name },
      ));
  const content = answer && Uint8Array.from(atob(answer.data), (letter) => letter.charCodeAt(0));
  return answer && { content, extension: answer.extension };
}

/** @param {string} format */
async function download(format) {
  saveDialog.close();
  const usual = lab.status?.game ? "game" : (lab.status?.name ?? "pattern").replace(/\.\w{1,5}$/, "");
  const name = (save.name ?? usual).slice(0, 80);
  const working = toast(say("working"), { lasting: true });
  const file = await fileIn(format);
  working.remove();
  if (file) offerFile(file.content, `${name}.${file.extension}`);
}

export function showOpenDialog() {
  textInput.value = refusedText;
  openDialog.showModal();
}

export function showSaveDialog() {
  const cards = formats().map((format) =>
    card("", say(`${format}Title`), [say(`${format}About`)], () => download(format)),
  );
  find("#formats").replaceChildren(...cards);
  saveDialog.showModal();
}

find("#choose-file").addEventListener("click", () => fileInput.click());
fileInput.addEventListener("change", () => {
  openFiles([...(fileInput.files ?? [])]);
  fileInput.value = "";
  openDialog.close();
});
find("#open-text").addEventListener("click", async () => {
  const text = textInput.value;
  openDialog.close();
  refusedText = "";
  if ((await openText(text))?.error) refusedText = text;
});
document.addEventListener("paste", (event) => {
  if (takesText(event.target)) return;
  const [file, text] = [event.clipboardData?.files[0], event.clipboardData?.getData("text")];
  if (text && openDialog.open) {
    event.preventDefault();
    textInput.value = text;
    textInput.focus();
  } else if (file && openDialog.open) {
    openDialog.close();
    openFiles([file]);
  } else if (!document.querySelector("dialog:modal")) {
    if (text) pasteText(text);
    else if (file) openFiles([file]);
  }
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const [files, text] = [[...(event.dataTransfer?.files ?? [])], event.dataTransfer?.getData("text")];
  openDialog.close();
  if (files.length) openFiles(files);
  else if (text) openText(text);
});
