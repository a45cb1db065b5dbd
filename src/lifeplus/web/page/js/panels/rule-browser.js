/** Finding a rule: the cards of every family, and the names that the box suggests as the user types. */
import { card, find, findAll, iconButton, make } from "../dom.js";
import { language, say } from "../preferences.js";
import { lab, on, watch } from "../state.js";
import { folded, openExhibit } from "./library.js";
import { changeWorld, chooseRule } from "./rules.js";

/** @import {NamedRule} from "../types.js" */
/** @typedef {{title: string, rule: string, names: string[], choose: () => void}} Suggestion */

const MOST_SUGGESTIONS = 6;

const box = find("#rule", HTMLInputElement);
const list = find("#rule-suggestions");

/** @param {NamedRule} named */
function ruleCard(named) {
  const { name, title, about, rule, demonstration } = named;
  const item = card(demonstration, title[language()], [rule === title[language()] ? "" : rule, about[language()]], () =>
    chooseRule(named),
  );
  item.append(iconButton("play", say("demonstrate"), () => openExhibit(demonstration)));
  item.dataset.name = name;
  return item;
}

function showFamilies() {
  const families = lab.library.families.flatMap(({ title, about, cards }) => {
    const rules = cards.flatMap((name) => lab.library.rules.find((named) => named.name === name) ?? []);
    return [
      make("h2", {}, title[language()]),
      make("small", {}, about[language()]),
      make("ul", {}, ...rules.map(ruleCard)),
    ];
  });
  find("#named-rules").replaceChildren(...families);
}

/** Returns the rules that have what was typed in a name or their spelling. Those that begin with it come first. */
function suggestions() {
  /** @type {Suggestion[]} */
  const all = lab.library.rules.map((named) => ({
    title: named.title[language()],
    rule: named.rule,
    names: [named.title.en, named.title.ru, ...(named.aliases ?? []), named.rule],
    choose: () => chooseRule(named),
  }));
  for (const { name, rule } of lab.library.otherRules) {
    all.push({ title: name, rule, names: [name, rule], choose: () => changeWorld({ rule }) });
  }
  const typed = folded(box.value).trim();
  const beginning = all.filter(({ names }) => names.some((name) => folded(name).startsWith(typed)));
  const holding = all.filter(({ names }) => names.some((name) => folded(name).includes(typed)));
  return typed ? [...new Set([...beginning, ...holding])].slice(0, MOST_SUGGESTIONS) : [];
}

/** @param {Suggestion[]} shown */
function showSuggestions(shown) {
  const options = shown.map(({ title, rule, choose }, k) => {
    const onclick = () => {
      showSuggestions([]);
      box.value = lab.status?.world.rule ?? ""; // the box shows the new rule once the server has taken it
      choose();
    };
    const spelling = make("small", {}, rule === title ? "" : rule);
    return make("li", { id: `suggestion-${k}`, role: "option", onclick }, make("span", {}, title), spelling);
  });
  list.replaceChildren(...options);
  list.hidden = !options.length;
  box.ariaExpanded = String(!list.hidden);
  box.removeAttribute("aria-activedescendant");
}

/** The arrows go through the suggestions. Until they do, Enter takes the text as typed. @param {KeyboardEvent} event */
function onKey(event) {
  const options = findAll("#rule-suggestions li");
  const active = options.find((option) => option.ariaSelected === "true");
  if (options.length && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    const isDown = event.key === "ArrowDown";
    const next = options.at(active ? (options.indexOf(active) + (isDown ? 1 : -1)) % options.length : isDown ? 0 : -1);
    for (const option of options) option.ariaSelected = String(option === next);
    box.setAttribute("aria-activedescendant", next?.id ?? "");
    next?.scrollIntoView({ block: "nearest" });
    event.preventDefault();
  } else if (event.key === "Enter" && active) {
    active.click();
    event.preventDefault();
  } else if (event.key === "Enter" || event.key === "Escape") {
    showSuggestions([]);
  }
}

box.addEventListener("input", () => showSuggestions(suggestions()));
box.addEventListener("keydown", onKey);
box.addEventListener("blur", () => showSuggestions([]));
list.addEventListener("mousedown", (event) => event.preventDefault()); // so that the box keeps the focus
on(["look"], showFamilies);
watch(
  ({ world }) => world.text,
  ({ world }) => {
    const present = lab.library.rules.find(({ name, rule }) =>
      world.name ? name === world.name : rule === world.rule,
    );
    for (const item of findAll("#named-rules li"))
      item.children[0].ariaPressed = String(item.dataset.name === present?.name);
  },
);
