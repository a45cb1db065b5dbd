/** Messages, questions and dialogs for the user. */
import { find, make } from "./dom.js";

/** @typedef {{label: string, accept: () => void}} Offer */

const MOST_TOASTS = 3;
const NOTICEABLE_MILLISECONDS = 300;

let openings = 0;

/**
 * Shows a message over the board. Returns its element, which the caller may remove early.
 * @param {string} text
 * @param {{error?: boolean, lasting?: boolean, offer?: Offer | Offer[]}} [options]
 */
export function toast(text, { error = false, lasting = false, offer } = {}) {
  const message = make("p", { className: error ? "message error" : "message" }, make("span", {}, text));
  for (const { label, accept } of [offer ?? []].flat()) {
    const onclick = () => {
      message.remove();
      accept();
    };
    message.append(make("button", { type: "button", onclick }, label));
  }
  const toasts = find("#toasts");
  const others = [...toasts.children].filter((other) => other.textContent !== message.textContent);
  toasts.replaceChildren(...others.slice(1 - MOST_TOASTS), message);
  if (!lasting) setTimeout(() => message.remove(), error || offer ? 10_000 : 4000);
  return message;
}

/**
 * Says that something is opening, if that takes long enough to be noticed.
 * @template T
 * @param {Promise<T>} work
 */
export function whileOpening(work) {
  const show = (/** @type {number} */ change) => {
    openings += change;
    find("#opening").hidden = !openings;
  };
  const timer = setTimeout(() => {
    show(1);
    work.finally(() => show(-1));
  }, NOTICEABLE_MILLISECONDS);
  return work.finally(() => clearTimeout(timer));
}

/**
 * Asks a question in a dialog. Resolves to the answer, or to null if the user cancels.
 * @param {string} question
 * @returns {Promise<string | null>}
 */
export function ask(question, suggestion = "") {
  const dialog = find("#ask-dialog", HTMLDialogElement);
  const answer = find("#answer", HTMLInputElement);
  find("#question").textContent = question;
  answer.value = suggestion;
  dialog.returnValue = "";
  dialog.showModal();
  answer.select();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue ? answer.value : null), { once: true });
  });
}

/** @param {(Node | string)[]} content */
export function showReading(...content) {
  find("#reading").replaceChildren(...content);
  const dialog = find("#reading-dialog", HTMLDialogElement);
  dialog.showModal();
  dialog.scrollTop = 0;
}
