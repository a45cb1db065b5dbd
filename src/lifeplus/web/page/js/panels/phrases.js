/** Worlds, endings and titles in the user's language. */
import { figure, language, say } from "../preferences.js";
import { lab } from "../state.js";

/** @import {Outcome, Status, World} from "../types.js" */

const LONGEST_RULE = 40;
const LONGEST_TITLE = 100;

/**
 * Shortens a text for the heading, which never cuts off its end. The Pattern tab has the whole text.
 * @param {string} text
 */
export function shortened(text, longest = LONGEST_TITLE) {
  const letters = [...text];
  return letters.length <= longest ? text : `${letters.slice(0, longest - 9).join("")}…${letters.slice(-8).join("")}`;
}

/** @param {Outcome} outcome */
export function outcomeText({ kind, since, period, shift }) {
  return say(kind, { since: figure(since), period: period && figure(period), shift: shift?.join(", ") });
}

/** @param {World} world */
export function worldText({ name, rule, size, edge, joinedEdges, colours }) {
  const title = lab.library.rules.find((named) => named.name === name)?.title[language()];
  const spelling = title && title !== rule ? `${title} ${rule}` : shortened(rule, LONGEST_RULE);
  const board = size.map((side) => side ?? "∞").join("×");
  const place = edge
    ? `${board}, ${joinedEdges ? say(`joinedEdges${joinedEdges}`) : say(edge).toLowerCase()}`
    : say(size.length === 2 ? "plane" : "space");
  return [spelling, place, ...(colours > 1 ? [say("inColours", { n: colours })] : [])].join(" · ");
}

/** Returns an object's name if it has one, and otherwise its code. @param {string} apgcode */
export function objectName(apgcode) {
  const named =
    lab.status?.world.neighbours === 8 && lab.status.world.states === 2 && lab.status.world.size.length === 2;
  return (named && lab.library.objects.find(({ name }) => name === apgcode)?.title[language()]) || apgcode;
}

/**
 * Returns the library's item that is on the board, if any. A user's file may have the same name, but not the same
 * description or signals.
 * @param {Status} status
 */
export function exhibitOf({ name, comments, signals }) {
  const exhibit = lab.library.patterns.find((one) => one.name === name);
  return exhibit && (signals.length || comments.includes(exhibit.about.en)) ? exhibit : undefined;
}

/** @param {Status} status */
export function titleOf(status) {
  if (status.game) return say("activeGame");
  const unnamed = status.guideStep && !status.isEdited ? "lessonBoard" : "untitled";
  return exhibitOf(status)?.title[language()] ?? status.name ?? say(unnamed);
}
