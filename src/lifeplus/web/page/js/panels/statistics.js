/** The figures of a still life, oscillator or ship, and the map of its cells' periods. */
import { definitions, make, pictureUrl } from "../dom.js";
import { figure, language, say } from "../preferences.js";

/**
 * @typedef {object} Statistics
 * @property {number} min_population
 * @property {number} max_population
 * @property {number[]} box
 * @property {number} heat
 * @property {number | null} volatility
 * @property {number | null} strict_volatility
 * @property {number} mod
 * @property {string | null} min_rule
 * @property {string | null} max_rule
 * @property {string | null} map A PNG in base 64.
 * @property {[number, number[]][]} colours The colour of each period in the map.
 */

/** @param {number | null} number */
function rounded(number) {
  return number?.toLocaleString(language(), { maximumFractionDigits: 2 });
}

/** @param {[number, number[]]} entry */
function legend([period, colour]) {
  const swatch = make("i", { className: "chip" });
  swatch.style.background = `rgb(${colour})`;
  return make("span", {}, swatch, figure(period));
}

/** @param {Statistics} s */
export function statisticsShown(s) {
  /** @type {[string, string | null | undefined][]} */
  const changing = [
    [say("heat"), rounded(s.heat)],
    [say("volatility"), rounded(s.volatility)],
    [say("strictVolatility"), rounded(s.strict_volatility)],
    [say("mod"), figure(s.mod)],
  ];
  const rows = definitions([
    [say("cellsInPhases"), [...new Set([s.min_population, s.max_population])].map((n) => figure(n)).join("–")],
    [say("boxOfPhases"), s.box.join("×")],
    ...(s.heat ? changing : []),
    [say("leastRule"), s.min_rule],
    [say("greatestRule"), s.max_rule],
  ]);
  if (!s.map) return [make("dl", {}, ...rows)];
  const src = pictureUrl(s.map);
  const picture = make("img", { src, alt: say("periodMap"), onload: () => URL.revokeObjectURL(src) });
  const caption = make("figcaption", {}, say("periodMap"), ...s.colours.map(legend));
  return [make("dl", {}, ...rows), make("figure", { className: "period-map" }, picture, caption)];
}
