/** The library of patterns and scenarios. A search looks through both languages, and through the rules too. */
import { card, find, iconButton, make } from "../dom.js";
import { toast } from "../messages.js";
import { send } from "../net/connection.js";
import { language, say } from "../preferences.js";
import { adjust, lab, on, reducedMotion } from "../state.js";
import { pasteCentreIn2D } from "../views/flat-input.js";
import { pasteCentreIn3D } from "../views/volume-window.js";
import { expectMachine } from "./logic.js";
import { closePanelOnPhones, showTab } from "./tabs.js";

/** @import {Exhibit, NamedRule} from "../types.js" */

/** The speed at which a shelf's patterns are best watched. @type {Record<string, number>} */
const SPEEDS = {
  "one-colour": 2,
  "two-colours": 2,
  fractal: 5,
  solid: 5,
  oscillator: 5,
  spaceship: 10,
  breeder: 120,
  spacefiller: 120,
};
const FOLLOWED = new Set(["spaceship", "puffer", "breeder", "spacefiller", "other"]);
/** The shelves whose patterns have worlds of their own, and so cannot be added to the board. */
const ONLY_OPENED = new Set(["one-colour", "two-colours", "fractal", "solid"]);

const search = find("#search", HTMLInputElement);

/** @param {string} name */
export async function openExhibit(name) {
  const group = lab.library.patterns.find((exhibit) => exhibit.name === name)?.group ?? "";
  const settings = { speed: SPEEDS[group] ?? 30, follow: FOLLOWED.has(group) };
  closePanelOnPhones();
  await send("library", { name, play: !reducedMotion, seed: Math.floor(Math.random() * 1e6), settings });
  if (group !== "logic") return;
  expectMachine();
  if (!find("#panel").hidden) showTab("logic");
}

/**
 * Adds a pattern to the board, and resolves to whether it was added. For a pattern of another rule the user is asked
 * first.
 * @param {Record<string, unknown>} what Text, or the name of a pattern.
 * @param {() => void} openAlone
 */
export async function insert(what, openAlone) {
  const { answer } = await send("paste", {
    ...what,
    mode: lab.pasteMode,
    centre: pasteCentreIn3D() ?? pasteCentreIn2D(),
  });
  if (answer?.pasted) {
    lab.tool = "select";
    if (lab.pasteMode !== "or") toast(say(`${lab.pasteMode}ModeAbout`));
    adjust({ follow: false });
  } else if (answer) {
    const offer = { label: say("openAlone"), accept: openAlone };
    const addAnyway = { label: say("addAnyway"), accept: () => insert({ ...what, anyway: true }, openAlone) };
    toast(say("otherRule"), { offer: answer.fits ? [addAnyway, offer] : offer });
  }
  return Boolean(answer?.pasted);
}

/** Returns a text without the differences that a search overlooks. @param {string} text */
export function folded(text) {
  return text
    .toLowerCase()
    .replaceAll("ё", "е")
    .replace(/[-_]/g, " ")
    .replace(/['’«»]/g, "");
}

/** @param {Exhibit | NamedRule} item @param {string} more */
function matches(item, more) {
  const text = folded(
    [
      item.name,
      item.rule,
      more,
      ...(item.aliases ?? []),
      ...Object.values(item.title),
      ...Object.values(item.about),
    ].join(" "),
  );
  return folded(search.value)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** @param {Exhibit} exhibit */
function exhibitCard({ name, title, about, group, number, discoverer, year }) {
  const heading = `${typeof number === "number" ? `${number}. ` : ""}${title[language()]}`;
  const credit = [discoverer, year].filter(Boolean).join(", ");
  const item = card(name, heading, [about[language()], credit], () => openExhibit(name));
  item.dataset.name = name;
  if (!ONLY_OPENED.has(group))
    item.append(iconButton("plus", say("addToBoard"), () => insert({ name }, () => openExhibit(name))));
  return item;
}

/** Returns a card for the Logic tab, which then scrolls back to the machine's inputs. @param {Exhibit} exhibit */
function machineCard({ name, title, about }) {
  return card(name, title[language()], [about[language()]], () => {
    find("#logic").scrollTop = 0;
    openExhibit(name);
  });
}

function render() {
  const { patterns, rules } = lab.library;
  /** @type {[string, HTMLElement[]][]} */
  const shelves = lab.library.shelves.map(({ group, title }) => [
    title[language()],
    patterns
      .filter((one) => one.group === group && matches(one, `${title[language()]} ${one.discoverer}`))
      .map(exhibitCard),
  ]);
  const found = search.value.trim() ? rules.filter((rule) => matches(rule, "")) : [];
  const ruleCard = (/** @type {NamedRule} */ { title, about, demonstration }) =>
    card(demonstration, title[language()], [about[language()]], () => openExhibit(demonstration));
  shelves.push([say("namedRules"), found.map(ruleCard)]);
  const wanted = folded(search.value).trim();
  const isNamed = (/** @type {HTMLElement} */ item) =>
    folded(item.querySelector("strong")?.textContent ?? "") === wanted;
  shelves.sort(([, a], [, b]) => Number(b.some(isNamed)) - Number(a.some(isNamed)));
  const content = shelves.flatMap(([title, cards]) =>
    cards.length ? [make("h2", {}, title), make("ul", {}, ...cards)] : [],
  );
  find("#shelves").replaceChildren(...(content.length ? content : [make("p", {}, say("nothingFound"))]));
}

search.addEventListener("input", render);
on(["look"], render);
on(["look"], () => {
  find("#machines").replaceChildren(...lab.library.patterns.filter(({ group }) => group === "logic").map(machineCard));
});
