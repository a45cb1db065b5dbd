/** The rule files that this tab knows. The server forgets them when a connection ends, and is then told again. */
import { keepInTab, recalled } from "./tab-storage.js";

/** @type {string[]} */
export let ruleFiles = recalled("ruleFiles") ?? [];

/** @param {string[]} texts */
export function keepRuleFiles(texts) {
  ruleFiles = texts;
  keepInTab("ruleFiles", texts);
}
