/** The side panel's tabs. On a small screen the panel starts closed, and closes once something is chosen. */
import { find, findAll } from "../dom.js";
import { announce } from "../state.js";

const smallScreen = matchMedia("(width < 720px) or (height < 480px)");
const tabs = findAll("[role=tab]");

/** @param {string} name */
export function showTab(name) {
  find("#panel").hidden = false;
  for (const tab of tabs) {
    const own = tab.getAttribute("aria-controls");
    Object.assign(tab, { ariaSelected: String(own === name), tabIndex: own === name ? 0 : -1 });
    find(`#${own}`).hidden = own !== name;
  }
  announce("status");
}

export function togglePanel() {
  find("#panel").hidden = !find("#panel").hidden;
  announce("status");
}

export function closePanelOnPhones() {
  if (smallScreen.matches) find("#panel").hidden = true;
}

tabs.forEach((tab, k) => {
  tab.addEventListener("click", () => showTab(tab.getAttribute("aria-controls") ?? ""));
  tab.addEventListener("keydown", ({ key }) => {
    const next = tabs.at((k + (key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0)) % tabs.length);
    if (next === tab) return;
    next?.focus();
    next?.click();
  });
});
showTab("library");
closePanelOnPhones();
