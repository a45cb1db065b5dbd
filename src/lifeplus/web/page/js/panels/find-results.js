/** Showing how a search is going, how it ended, and a card for each result. */
import { card, find, make } from "../dom.js";
import { toast } from "../messages.js";
import { send } from "../net/connection.js";
import { figure, language, say } from "../preferences.js";
import { lab, reducedMotion } from "../state.js";
import { closePanelOnPhones } from "./tabs.js";

/** @import {Words} from "../types.js" */
/**
 * @typedef {object} Found A result.
 * @property {Words} title
 * @property {Words} about
 * @property {string} document It opens the result on the board.
 * @property {string} picture A data address. The picture plays, unless the user has asked for less motion.
 * @property {boolean} plays Whether the result starts playing when it is opened.
 * @property {boolean} moves
 *
 * @typedef {object} Report
 * @property {string} kind The kind of search.
 * @property {string} verdict `running`, `found`, `none` or `unfinished`, or one of their variants in the words.
 * @property {Words | null} title
 * @property {Words | null} bounds
 * @property {number | null} share How much of the search is done, from 0 to 1, if that is known.
 * @property {number} seconds
 * @property {Found[]} results
 * @property {Found | null} partial The longest part of a ship that the search has reached.
 */

const WATCHING_SPEED = 5;

/** Cards are kept, so that their pictures do not start again and the focus stays. @type {Map<string, HTMLElement>} */
let cards = new Map();

/** @param {Found} found */
async function open({ document, plays, moves }) {
  const hadWork = lab.status?.isEdited;
  const settings = { speed: WATCHING_SPEED, follow: moves };
  closePanelOnPhones();
  const { status } = await send("open_found", { document, play: plays && !reducedMotion, settings });
  if (status && hadWork) toast(say("drawingIsKept"), { offer: { label: say("undo"), accept: () => send("undo") } });
}

/** @param {Found} found */
function cardOf(found) {
  const item = card("", found.title[language()], [found.about[language()]], () => open(found));
  item.firstElementChild?.prepend(make("img", { alt: "", src: found.picture }));
  return item;
}

/** @param {Found[]} results */
function showCards(results) {
  const earlier = cards;
  const keyOf = (/** @type {Found} */ found) => language() + found.document;
  cards = new Map(results.map((found) => [keyOf(found), earlier.get(keyOf(found)) ?? cardOf(found)]));
  const list = find("#find-results");
  for (const [key, item] of earlier) if (!cards.has(key)) item.remove();
  [...cards.values()].forEach((item, k) => {
    if (list.children[k] !== item) list.insertBefore(item, list.children[k] ?? null);
  });
}

/** Sets a text only if it differs, so that a screen reader does not repeat it. @param {string} selector @param {string} text */
function write(selector, text) {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

/** @param {Report | null} report */
export function showReport(report) {
  const isRunning = report?.verdict === "running";
  find("#find-report").hidden = !report;
  find("#find-progress").hidden = !isRunning;
  showCards(report ? [...report.results, ...(report.partial ? [report.partial] : [])] : []);
  if (!report) return;
  const { kind, verdict, title, bounds, share, seconds, results } = report;
  const bar = find("#find-progress progress", HTMLProgressElement);
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
  find("#find-report").dataset.verdict = verdict;
  write("#find-progress small", say("secondsSoFar", { n: figure(Math.floor(seconds)) }));
  write("#find-verdict strong", say(`verdict-${verdict}`, { n: results.length }));
  write("#find-verdict span", say(verdict === "none" ? `none-${kind}` : `verdict-${verdict}-about`));
  write("#find-bounds", title && bounds ? say("bounds", { title: title[language()], bounds: bounds[language()] }) : "");
}
