/** Showing how a search is going, how it ended, and a card for each result. */
import { card, find, make, pictureUrl } from "../dom.js";
import { toast } from "../messages.js";
import { send } from "../net/connection.js";
import { figure, language, say } from "../preferences.js";
import { reducedMotion } from "../state.js";
import { closePanelOnPhones } from "./tabs.js";

/** @import {Words} from "../types.js" */
/**
 * @typedef {object} Found A result.
 * @property {Words} words
 * @property {string} document It opens the result on the board.
 * @property {string} picture In base 64. It plays, unless the user has asked for less motion.
 * @property {boolean} plays Whether the result starts playing when it is opened.
 * @property {boolean} moves
 *
 * @typedef {object} Report
 * @property {string} verdict One of those that `lab/server/finding/search.py` lists.
 * @property {Words | null} title
 * @property {Words | null} world The rule that was searched. The board may have another by now.
 * @property {Words | null} bounds
 * @property {Words | null} tried How much has been tried, with its unit.
 * @property {number} seconds
 * @property {Found[]} results
 * @property {Found | null} partial The longest part of a ship that the search has reached.
 */

const WATCHING_SPEED = 5;
const APGCODE = /\w_\w/;

/** Cards are kept, so that their pictures do not start again and the focus stays. @type {Map<string, HTMLElement>} */
let cards = new Map();

/** @param {Found} found */
async function open({ document, plays, moves }) {
  const settings = { speed: WATCHING_SPEED, follow: moves };
  closePanelOnPhones();
  const { answer } = await send("open_found", { document, play: plays && !reducedMotion, settings });
  const offer = { label: say("undo"), accept: () => send("undo") };
  if (answer?.replacedWork) toast(say("drawingIsKept"), { offer });
}

/** A card's title is the first part of the result's description that holds no apgcode. @param {Found} found */
function cardOf(found) {
  const words = found.words[language()];
  const parts = words.split(words.includes("; ") ? "; " : ", ");
  const title = parts.find((part) => !APGCODE.test(part)) ?? parts[0];
  const rest = parts.filter((part) => part !== title).join(", ");
  const item = card("", title[0].toUpperCase() + title.slice(1), [rest], () => open(found));
  const src = pictureUrl(found.picture);
  item.firstElementChild?.prepend(make("img", { alt: "", src, onload: () => URL.revokeObjectURL(src) }));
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
  const { verdict, title, world, bounds, tried, seconds, results } = report;
  const soFar = { seconds: figure(Math.floor(seconds)), tried: tried?.[language()] };
  find("#find-report").dataset.verdict = verdict;
  write("#find-progress small", say(tried ? "triedSoFar" : "secondsSoFar", soFar));
  write("#find-verdict strong", say(`verdict-${verdict}`, { n: results.length }));
  write("#find-verdict span", say(`verdict-${verdict}-about`));
  const words = { title: title?.[language()], world: world?.[language()], bounds: bounds?.[language()] };
  write("#find-bounds", bounds ? say("bounds", words) : "");
}
