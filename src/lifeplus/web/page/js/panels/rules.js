/** Choosing the rule, the size, the walls and the colours. */
import { find, findAll, make } from "../dom.js";
import { send, showError } from "../net/connection.js";
import { inPlainDigits } from "../numbers.js";
import { say } from "../preferences.js";
import { announce, lab, watch } from "../state.js";
import { openExhibit } from "./library.js";

/** @import {NamedRule, World} from "../types.js" */

const SIZES = [
  ["8x8", "16x16", "64x64", "256x256", "1024x1024"],
  ["4x4x4", "8x8x8", "32x32x32", "129x129x129"],
];
const REMEDIES = [
  { kind: "MisfitError", label: "clip", change: { clip: true } },
  { kind: "Needs3DRuleError", label: "inVolume", change: { rule: "Orthogonal" } },
];

const rule = find("#rule", HTMLInputElement);
const size = find("#size", HTMLInputElement);
const edge = find("#edge", HTMLSelectElement);
const colours = find("#colours", HTMLSelectElement);
const orders = /** @type {HTMLInputElement[]} */ (findAll("#orders input"));
/** The boxes whose text has been typed but not sent. @type {Set<HTMLInputElement>} */
const typedIn = new Set();

/**
 * Changes the world. If that would drop cells or needs another rule, the error offers to do so.
 * @param {Record<string, unknown>} changes
 */
export async function changeWorld(changes) {
  const before = lab.status?.world;
  const reply = await send("world", changes, true);
  const { error, kind, status } = reply;
  if (error) {
    const undoesChoice = (/** @type {object} */ change) => Object.keys(change).some((field) => field in changes);
    const remedy = REMEDIES.find((one) => one.kind === kind && !undoesChoice(one.change));
    showError(
      reply,
      remedy && { label: say(remedy.label), accept: () => changeWorld({ ...changes, ...remedy.change }) },
    );
    if (before) showChoices(before);
  } else if (status && String(status.world.size) !== String(before?.size)) {
    announce("opened");
  }
}

/**
 * Sets a card's rule. Its demonstration is opened instead if the rule has other dimensions, and so cannot take over the
 * cells, or if it comes in a rule file.
 * @param {NamedRule} named
 */
export function chooseRule(named) {
  const world = lab.status?.world;
  if (named.dimensions !== world?.size.length || named.isFile) return openExhibit(named.demonstration);
  const hadOwnColours = lab.library.rules.some((other) => other.name === world.name && other.rule.includes("colours"));
  return changeWorld({ rule: named.rule, colours: hadOwnColours && !named.rule.includes("colours") ? 1 : undefined });
}

/**
 * Switches one neighbour count. The button changes before the server answers, so that a quick second click undoes the
 * first.
 * @param {HTMLElement} button
 * @param {"birth" | "survival"} part
 * @param {number} count
 */
async function toggleCount(button, part, count) {
  const on = button.ariaPressed !== "true";
  button.ariaPressed = String(on);
  if ((await send("count", { part, count, on })).error && lab.status) showCounts(lab.status.world, part);
}

/**
 * Shows the counts of birth or survival. The buttons are reused where possible, so that they keep the keyboard's focus.
 * @param {World} world
 * @param {"birth" | "survival"} part
 */
function showCounts(world, part) {
  const [row, chosen] = [find(`#${part} div`), world[part] ?? []];
  find(`#${part}`).hidden = !world[part];
  if (!world[part]) return;
  if (row.children.length !== world.neighbours + 1) {
    row.replaceChildren(
      ...Array.from({ length: world.neighbours + 1 }, (_, n) => make("button", { type: "button" }, String(n))),
    );
  }
  findAll(`#${part} button`).forEach((button, n) => {
    Object.assign(button, {
      ariaPressed: String(chosen.includes(n)),
      onclick: () => toggleCount(button, part, n),
    });
  });
}

/** @param {World} world */
function showChoices(world) {
  edge.value = world.edge ?? "";
  edge.disabled = !world.edge;
  colours.value = String(world.colours);
  for (const box of orders) box.checked = world.neighbourhood.includes(box.value);
}

watch(
  ({ world }) => world.text,
  ({ world }) => {
    typedIn.clear();
    rule.value = world.rule;
    size.value = world.edge ? world.size.map((side) => side ?? "∞").join("x") : "";
    size.placeholder = say("unbounded");
    const sizes = [say("unbounded"), ...SIZES[world.size.length - 2]];
    find("#sizes").replaceChildren(...sizes.map((value) => make("option", { value })));
    showChoices(world);
    showCounts(world, "birth");
    showCounts(world, "survival");
  },
);

/** Returns the card whose title is in the rule's box, if there is one. */
function typedCard() {
  const typed = rule.value.trim().toLowerCase();
  return lab.library.rules.find(({ title }) => title.ru.toLowerCase() === typed || title.en.toLowerCase() === typed);
}

function typedSize() {
  return ["", say("unbounded")].includes(size.value.trim()) ? "unbounded" : inPlainDigits(size.value);
}

/** Returns the changes that wait in the boxes. They go with any other change, which would otherwise wipe them out. */
function waiting() {
  return {
    ...(typedIn.has(rule) && rule.value.trim() ? { rule: typedCard()?.rule ?? rule.value } : {}),
    ...(typedIn.has(size) ? { size: typedSize() } : {}),
  };
}

for (const box of [rule, size]) box.addEventListener("input", () => typedIn.add(box));
find("#rule-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const named = typedCard();
  typedIn.delete(rule);
  if (named && !typedIn.has(size)) chooseRule(named);
  else changeWorld({ ...waiting(), rule: named?.rule ?? rule.value });
});
find("#size-form").addEventListener("submit", (event) => {
  event.preventDefault();
  typedIn.delete(size);
  changeWorld({ ...waiting(), size: typedSize() });
});
edge.addEventListener("change", () => changeWorld({ ...waiting(), edge: edge.value }));
colours.addEventListener("change", () => changeWorld({ ...waiting(), colours: Number(colours.value) }));
find("#orders").addEventListener("change", () => {
  const chosen = orders.filter((box) => box.checked).map((box) => Number(box.value));
  if (lab.status && chosen.length) send("counts", { orders: chosen });
  else if (lab.status) showChoices(lab.status.world);
});
