/** Small things that outlast a reload of this tab. Where the browser refuses to store them, they last until then. */

/** @param {string} name */
export function recalled(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`lifeplus.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value */
export function keepInTab(name, value) {
  try {
    sessionStorage.setItem(`lifeplus.${name}`, JSON.stringify(value));
  } catch {
    // The storage is full or switched off.
  }
}
