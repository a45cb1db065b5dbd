/** Copying text to the user's clipboard. */
import { make } from "./dom.js";
import { showReading, toast } from "./messages.js";
import { say } from "./preferences.js";

/**
 * Copies text, and resolves to whether there was any. If the browser refuses, the text is shown for the user to copy.
 * WebKit allows copying only during a click or a key press, so call this at once, while the text is still on its way.
 * @param {Promise<{text: string, confirmation: string} | undefined>} coming
 */
export async function toClipboard(coming) {
  const [isWritten, copied] = await Promise.all([written(coming), coming]);
  if (!copied) return false;
  const { text, confirmation } = copied;
  if (isWritten) {
    toast(say(confirmation));
  } else {
    const box = document.createElement("textarea");
    Object.assign(box, { id: "copied", value: text, rows: 8, readOnly: true, ariaLabel: say("copyByHand") });
    showReading(make("h2", {}, say("copyByHand")), box);
    box.select();
    box.focus();
  }
  return true;
}

/** Resolves to whether the clipboard took the text. @param {Promise<{text: string} | undefined>} coming */
async function written(coming) {
  const type = "text/plain";
  const blob = coming.then((copied) => (copied ? new Blob([copied.text], { type }) : Promise.reject()));
  blob.catch(String); // a browser that refuses never looks at it
  try {
    await navigator.clipboard.write([new ClipboardItem({ [type]: blob })]);
    return true;
  } catch {
    return false;
  }
}
