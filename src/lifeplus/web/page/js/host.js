/**
 * Where the page's modules are running. This is the lab's own tab; `<lifeplus-player>` gives each of its elements a
 * host of its own in place of this module. So a module that the player uses reaches the page only through these.
 */

/** The node that holds the elements and receives the keys. @type {Document | ShadowRoot} */
export const root = document;
/** The element that carries the language and the theme. @type {HTMLElement} */
export const frame = document.documentElement;
/** The text that comes before an icon's name in its address. @type {string} */
export const icons = "icons.svg#icon-";

/** @type {Record<string, string>} */
const chosen = {};

/**
 * Returns the user's choice of language or theme, or place in the lessons. If `value` is given, that is first stored.
 * @param {"language" | "theme" | "guideState" | "guideStep"} name
 * @param {string} [value]
 */
export function preference(name, value) {
  if (value) chosen[name] = value;
  try {
    if (value) localStorage.setItem(`lifeplus.${name}`, value);
    chosen[name] ??= localStorage.getItem(`lifeplus.${name}`) ?? "";
  } catch {
    // Storage is switched off, so the choice lasts as long as the page.
  }
  return chosen[name];
}

/** Calls back before the next paint that can be seen. @param {(now: number) => void} callback */
export function nextFrame(callback) {
  requestAnimationFrame(callback);
}
