/** Wiring actions to buttons and keys, and showing only the controls that apply. */
import { view } from "./board-actions.js";
import { find, findAll, icon, make, takesText } from "./dom.js";
import { root } from "./host.js";
import { showReading } from "./messages.js";
import { chooseInk } from "./panels/inks.js";
import { say } from "./preferences.js";
import { adjust, isSolid, lab, on, settings, watch } from "./state.js";

/** @import {Action} from "./board-actions.js" */
/** @import {Status} from "./types.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** With Shift, these move the cursor to another sheet. @type {Record<string, number[]>} */
const SHEET_KEYS = { PageUp: [0, 0, -1], PageDown: [0, 0, 1] };
/** When their actions are disabled, these keys scroll a panel, or close a player that was unfolded. */
const PASSED_ON = new Set(["Escape", "PageUp", "PageDown"]);
/**
 * The keys that are recognised by their place, on keyboards whose letters are not Latin.
 * @type {Record<string, string>}
 */
const KEYS_BY_PLACE = { BracketLeft: "[", BracketRight: "]", Period: ".", Comma: "," };
/** The phrases that describe keys in the player, where nothing can be selected. @type {Record<string, string>} */
const WITHOUT_SELECTING = { erase: "clear", arrows: "panOrTurn" };

/** @param {Record<string, Action>} actions */
function showKeys(actions) {
  const keyed = Object.entries(actions).flatMap(([name, { keys }]) => (keys ? [[keys[0], name]] : []));
  const rows = [...keyed, ["← ↑ → ↓", "arrows"], ["Shift + ← ↑ → ↓", "moveCursor"], ["1 – 9", "chooseInk"]];
  const words = (/** @type {string} */ name) => say(actions.select ? name : (WITHOUT_SELECTING[name] ?? name));
  const list = rows.flatMap(([key, name]) => [make("dt", {}, make("kbd", {}, key)), make("dd", {}, words(name))]);
  const help = ["pointerHelp", ...(actions.select ? ["selectingHelp"] : [])].map((phrase) => say(phrase)).join(" ");
  showReading(make("h2", {}, say("keys")), make("p", {}, help), make("dl", {}, ...list));
}

/** Returns the name of the key that was pressed, as `Action.keys` spells it. @param {KeyboardEvent} event */
function spelling({ key, code, ctrlKey, metaKey, shiftKey }) {
  const foreign = /^\p{L}$/u.test(key) && !/[a-z]/i.test(key);
  const own = foreign ? (KEYS_BY_PLACE[code] ?? code.replace("Key", "")) : key;
  const name = own === " " ? "Space" : own.length === 1 ? own.toUpperCase() : own;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/**
 * Whether the key is for the control that has the focus, or for the browser.
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function isHandledElsewhere({ target, altKey }, key) {
  if (altKey || key === "Ctrl+V" || findAll("#stage ~ dialog[open]").length) return true;
  if (key === "Escape" && findAll("#stage :popover-open").length) return true;
  if (key === "Ctrl+C" && getSelection()?.toString()) return true;
  if (!(target instanceof Element)) return false;
  if (takesText(target)) return true;
  if (key in ARROWS) return target.matches("input, select, [role=tab]");
  return (key === "Enter" || key === "Space") && target.matches("button, select, [type=checkbox]");
}

/** @param {KeyboardEvent} event @param {Action[]} actions */
function onKey(event, actions) {
  const plain = spelling(event);
  const key = event.shiftKey && actions.some(({ keys }) => keys?.includes(`Shift+${plain}`)) ? `Shift+${plain}` : plain;
  const status = lab.status;
  if (!status || isHandledElsewhere(event, key)) return;
  const candidates = actions.filter(({ keys }) => keys?.includes(key));
  const action = candidates.find(({ enabled }) => !enabled || enabled(status));
  if (key in ARROWS) view()[event.shiftKey ? "moveCursor" : "arrow"](ARROWS[key]);
  else if (key in SHEET_KEYS && event.shiftKey && isSolid()) view().moveCursor(SHEET_KEYS[key]);
  else if (/^[1-9]$/.test(key)) chooseInk(Number(key));
  else if (action) action.run();
  else if (!candidates.length || PASSED_ON.has(key)) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Moves the focus to the board after a click, so that Enter and Space play and step, and do not press the same control
 * again.
 * @param {MouseEvent} event
 */
function onClick({ target, detail }) {
  const control = target instanceof Element && target.closest("button, [type=checkbox], .switch");
  if (detail && control && !control.closest("#stage ~ dialog")) find("#stage").focus({ preventScroll: true });
}

/** @param {HTMLButtonElement} button @param {string} name @param {Action} action */
function wireButton(button, name, action) {
  const appearance = (/** @type {Status} */ status) => ({
    picture: typeof action.icon === "function" ? action.icon(status) : action.icon,
    label: say(action.label?.(status) ?? name),
  });
  button.addEventListener("click", action.run);
  watch(appearance, (status) => {
    const { picture, label } = appearance(status);
    const words = !picture || button.matches(".worded, .titled") ? [make("span", {}, label)] : [];
    button.replaceChildren(...(picture ? [icon(picture)] : []), ...words);
    Object.assign(button, { ariaLabel: label, title: action.keys ? `${label} (${action.keys[0]})` : label });
  });
  on(["status"], () => {
    if (!lab.status) return;
    const disabled = Boolean(action.enabled && !action.enabled(lab.status));
    if (disabled && root.activeElement === button) find("#stage").focus({ preventScroll: true });
    button.disabled = disabled;
    if (action.pressed) button.ariaPressed = String(action.pressed(lab.status));
  });
}

/** Ties a checkbox to the setting that its `data-setting` names. @param {HTMLInputElement} box */
function wireSwitch(box) {
  const name = /** @type {keyof typeof settings} */ (box.dataset.setting);
  box.addEventListener("input", () => adjust({ [name]: box.checked }));
  on(["status"], () => {
    box.checked = Boolean(settings[name]);
  });
}

/**
 * Shows or hides an element. If it has the focus, that first moves to the board, or a player would stop hearing keys.
 * @param {HTMLElement} element
 * @param {unknown} isShown
 */
export function showIf(element, isShown) {
  if (!isShown && element.contains(root.activeElement)) find("#stage").focus({ preventScroll: true });
  element.hidden = !isShown;
}

function showWhatApplies() {
  if (isSolid() && lab.tool === "pan") lab.tool = "draw";
  /** @type {Record<string, unknown>} */
  const states = {
    flat: !isSolid(),
    solid: isSolid(),
    game: lab.status?.game,
    offline: !lab.online,
    unsaved: lab.unsaved,
    selecting: !lab.status?.game && (lab.tool === "select" || lab.status?.selection),
  };
  for (const element of findAll("[data-when]")) showIf(element, states[element.dataset.when ?? ""]);
  find("#stage").classList.toggle("docked", Boolean(isSolid() || lab.status?.world.named || lab.status?.guideStep));
  find("#stage").classList.toggle("in-game", Boolean(lab.status?.game));
}

/** @param {Record<string, Action>} own The actions to wire. This function adds the one that lists their keys. */
export function wireControls(own) {
  /** @type {Record<string, Action>} */
  const actions = { ...own, keys: { run: () => showKeys(actions), keys: ["?"], icon: "keys" } };
  root.addEventListener("keydown", (event) => onKey(/** @type {KeyboardEvent} */ (event), Object.values(actions)));
  root.addEventListener("click", (event) => onClick(/** @type {MouseEvent} */ (event)), true);
  on(["status"], showWhatApplies);
  for (const button of findAll("[data-action]")) {
    const name = button.dataset.action ?? "";
    wireButton(/** @type {HTMLButtonElement} */ (button), name, actions[name]);
  }
  for (const box of findAll("[data-setting]")) wireSwitch(/** @type {HTMLInputElement} */ (box));
}
