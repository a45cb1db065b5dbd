/** Copying text to the user's clipboard. */
import { make } from "./dom.js";
import { showReading, toast } from "./messages.js";
import { say } from "./preferences.js";

/**
 * Copies text. If the browser does not allow that, the text is shown for the user to copy.
 * @param {string} text
 * @param {string} confirmation
 */
export async function toClipboard(text, confirmation) {
  try {
    await navigator.clipboard.writeText(text);
    toast(confirmation);
  } catch {
    const box = document.createElement("textarea");
    Object.assign(box, { id: "copied", value: text, rows: 8, readOnly: true, ariaLabel: say("copyByHand") });
    showReading(make("h2", {}, say("copyByHand")), box);
    box.select();
    box.focus();
  }
}
