/** The language and the theme. They follow the browser's until the user chooses others. */
import { findAll } from "./dom.js";
import { frame, preference } from "./host.js";
import { announce, darkSystem } from "./state.js";
import { en } from "./words/en.js";
import { ru } from "./words/ru.js";

/** @typedef {keyof typeof en} Phrase */

/** @returns {"en" | "ru"} */
export function language() {
  const wanted = preference("language") || navigator.languages.find((tag) => /^(en|ru)\b/.test(tag));
  return wanted?.startsWith("ru") ? "ru" : "en";
}

/**
 * Returns a phrase in the user's language, with each `{name}` filled in.
 * @param {Phrase | string} phrase
 * @param {Record<string, unknown>} values
 */
export function say(phrase, values = {}) {
  const words = (language() === "ru" ? ru : en)[/** @type {Phrase} */ (phrase)] ?? phrase;
  return words.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Formats a whole number of any size. One with more than `mostDigits` digits is rounded, with a power of ten.
 * @param {string | bigint | number} number
 */
export function figure(number, mostDigits = 15) {
  const value = BigInt(number);
  const digits = String(value < 0n ? -value : value);
  if (digits.length <= mostDigits) return value.toLocaleString(language());
  const power = [...String(digits.length - 1)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");
  const lead = (Number(digits.slice(0, 4)) / (value < 0n ? -1000 : 1000)).toLocaleString(language());
  return `${lead}×10${power}`;
}

export function applyLook() {
  frame.lang = language();
  frame.dataset.theme = preference("theme") || (darkSystem.matches ? "dark" : "light");
  for (const element of findAll("[data-text]")) element.textContent = say(element.dataset.text ?? "");
  for (const element of findAll("[data-label]")) {
    element.ariaLabel = say(element.dataset.label ?? "");
    if (element instanceof HTMLInputElement && element.type === "search") element.placeholder = element.ariaLabel;
    if (element instanceof HTMLButtonElement) element.title = element.ariaLabel;
  }
  announce("look");
}

export function switchLanguage() {
  preference("language", language() === "ru" ? "en" : "ru");
  applyLook();
}

export function switchTheme() {
  preference("theme", frame.dataset.theme === "dark" ? "light" : "dark");
  applyLook();
}
