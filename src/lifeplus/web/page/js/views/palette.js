/** The colours of cells, from the style sheet and the rule. */
import { frame } from "../host.js";
import { lab, on } from "../state.js";

export const CHIPS = ["white", "black", "red", "blue"];
const SHADES = 64;

/** @type {Map<string, any>} */
const known = new Map();
on(["look"], () => known.clear());

/** @template T @param {string} key @param {() => T} work @returns {T} */
function remembered(key, work) {
  if (!known.has(key)) known.set(key, work());
  return known.get(key);
}

/** Returns a colour of the style sheet, as `#rrggbb`. @param {string} name */
export function colour(name) {
  return remembered(name, () => getComputedStyle(frame).getPropertyValue(`--${name}`).trim());
}

/** @param {string} name */
export function channels(name) {
  return [1, 3, 5].map((at) => Number.parseInt(colour(name).slice(at, at + 2), 16));
}

/** Returns the background's colour. A game in colours has a grey one, on which both white and black chips show. */
export function fieldColour() {
  const own = lab.status?.world.palette?.[0];
  if (own) return `#${own.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
  return colour(hasColours() ? "board" : "field");
}

/** Returns white or black, whichever shows on the field. A rule's own field may be dark in the light theme too. */
export function contrastColour() {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(fieldColour().slice(at, at + 2), 16));
  return 0.3 * red + 0.6 * green + 0.1 * blue < 90 ? "#ffffff" : "#000000";
}

export function hasColours() {
  return (lab.status?.world.colours ?? 1) > 1;
}

/** @param {number} state */
function channelsOf(state) {
  const own = lab.status?.world.palette?.[state];
  if (own) return own;
  if (hasColours()) return channels(CHIPS[(state - 1) % CHIPS.length]);
  const age = (state - 2) / Math.max(1, (lab.status?.world.states ?? 2) - 3);
  const old = channels("old");
  return state === 1 ? channels("alive") : channels("young").map((young, k) => young + (old[k] - young) * age);
}

/** @param {number} state */
export function stateColour(state) {
  return state ? `rgb(${channelsOf(state).join(" ")})` : fieldColour();
}

/** Returns a table of red, green, blue and opacity for each value of a picture. @param {boolean} farOut */
export function pixelTable(farOut) {
  const shaded = farOut && !lab.status?.world.palette;
  return remembered(`${shaded} ${hasColours()} ${lab.status?.world.rule} ${lab.status?.world.palette}`, () => {
    const table = new Uint8ClampedArray(4 * 256);
    for (let value = 1; value < 256; value++) {
      const state = shaded ? 1 + Math.floor(value / SHADES) : value;
      table.set([...channelsOf(state), shaded ? (255 * (value % SHADES)) / (SHADES - 1) : 255], 4 * value);
    }
    return table;
  });
}
