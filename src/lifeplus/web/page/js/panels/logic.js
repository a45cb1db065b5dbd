/** The Logic panel: building a machine from a formula, setting its inputs and reading its outputs. */
import { find, make } from "../dom.js";
import { digitOf, machine, readings, speedFor } from "../machine.js";
import { send, translated } from "../net/connection.js";
import { keepInTab, recalled } from "../net/tab-storage.js";
import { figure, say } from "../preferences.js";
import { adjust, lab, on, reducedMotion, watch } from "../state.js";
import { closePanelOnPhones } from "./tabs.js";
import { SPEEDS } from "./transport.js";

/** @import {Reading} from "../machine.js" */

const LONGEST_NAME_BESIDE = 7;
const MOST_BITS_BESIDE = 8;

const text = find("#formula", HTMLTextAreaElement);
/** Whether the user has just chosen the machine that is coming. A restored machine keeps its saved speed. */
let isChosen = false;
/** The last formula that was built or that a machine put in the box. Any other text there is the user's draft. */
let shownFormula = "";
/**
 * One function for each row, which shows a new reading. Rows are updated and not rebuilt, so that typing is not
 * disturbed.
 * @type {((reading: Reading) => void)[]}
 */
let updates = [];
/** Each click waits until the server has taken the one before, so that quick clicks add up. */
let settling = Promise.resolve();

export function expectMachine() {
  isChosen = !machine;
  if (machine) showChosen();
}

function showChosen() {
  if (!machine) return;
  adjust({ speed: speedFor(SPEEDS, machine), follow: false });
  showFormula(machine.formula ?? "");
}

/**
 * Shows a machine's formula. If the box holds a draft, the draft stays and the formula goes below it.
 * @param {string} formula
 */
function showFormula(formula) {
  if (!draft()) text.value = formula;
  shownFormula = formula;
  keepInTab("formula", draft());
  showBesideDraft();
  showMistake("");
}

function draft() {
  return text.value === shownFormula ? "" : text.value;
}

function showBesideDraft() {
  const formula = machine?.formula;
  find("#machine-formula").hidden = !formula || formula === text.value;
  find("#machine-formula pre").textContent = formula ?? "";
}

/**
 * Shows an error in a formula. Its place is highlighted, since a `^` on the next line would miss it once the lines
 * wrap.
 * @param {string} error
 */
function showMistake(error) {
  const [cause, excerpt, pointer] = error.split("\n");
  const [signs, at] = [[...(excerpt ?? "").padEnd(pointer?.length)], pointer?.indexOf("^")];
  const place = pointer
    ? [`\n${signs.slice(0, at).join("")}`, make("mark", {}, signs[at] ?? " "), signs.slice(at + 1).join("")]
    : [];
  find("#formula-error").replaceChildren(...(cause ? [cause, ...place] : []));
}

async function build() {
  const reply = await send("formula", { text: text.value || text.placeholder, play: !reducedMotion }, true);
  showMistake(reply.error ? translated(reply.error, reply) : "");
  if (!reply.status || reply.error) return;
  expectMachine();
  closePanelOnPhones();
}

/** Returns a reading's row: its name, its bits with the highest first, and its number. @param {Reading} reading */
function row({ name, bits }) {
  const isInput = bits[0].input;
  const buttons = bits.map(({ name }) =>
    make("button", { type: "button", disabled: !isInput, title: name, ariaLabel: name }),
  );
  const number = document.createElement("input");
  Object.assign(number, { inputMode: "numeric", readOnly: !isInput, ariaLabel: name, hidden: bits.length < 2 });
  let value = "";
  number.onchange = async () => {
    const typed = number.value;
    await send("switch", { name, on: typed.trim() });
    if (number.value === typed) number.value = value;
  };
  updates.push((now) => {
    const isBeingTyped = document.activeElement === number && number.value !== value;
    value = String(now.value);
    if (!isBeingTyped) number.value = value;
    now.bits.forEach((bit, k) => {
      const onclick = () => send("switch", { name: bit.name, on: !bit.on });
      Object.assign(buttons[k], { textContent: digitOf(bit), ariaPressed: String(bit.on && bit.settled), onclick });
    });
  });
  const className = name.length > LONGEST_NAME_BESIDE || bits.length > MOST_BITS_BESIDE ? "long" : "";
  return make("li", { className }, make("code", {}, name), make("span", {}, ...[...buttons].reverse()), number);
}

function layOut() {
  const kindOf = (/** @type {Reading} */ { bits: [bit] }) =>
    bit.input ? "inputs" : machine?.registers.includes(bit.name) ? "registers" : "outputs";
  updates = [];
  const rows = machine ? readings().map((reading) => ({ kind: kindOf(reading), item: row(reading) })) : [];
  const lists = ["inputs", "outputs", "registers"].flatMap((kind) => {
    const items = rows.filter((one) => one.kind === kind).map(({ item }) => item);
    return items.length ? [make("h2", {}, say(kind)), make("ul", {}, ...items)] : [];
  });
  find("#readings").replaceChildren(...lists);
  const button = find("#settle");
  button.hidden = !machine;
  if (machine) button.textContent = say(machine.tick ? "nextTick" : "settle", { n: figure(String(machine.delay)) });
  showValues();
}

function showValues() {
  find("#unsettled").hidden = !machine || Boolean(lab.status?.signals.every(({ settled }) => settled));
  if (updates.length) for (const [k, reading] of readings().entries()) updates[k]?.(reading);
}

/** Steps to the next tick, or until the outputs follow from the inputs. */
async function settle() {
  if (!machine || !lab.status) return;
  const [from, stride] = [BigInt(lab.status.goal ?? lab.status.generation), BigInt(machine.tick ?? machine.delay)];
  await send("go_to", { generation: String(from + stride - (machine.tick ? from % stride : 0n)) });
}

find("#build").addEventListener("click", build);
text.value = recalled("formula") ?? "";
text.addEventListener("input", () => keepInTab("formula", draft()));
text.addEventListener("change", showBesideDraft);
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) build();
});
find("#settle").addEventListener("click", () => {
  settling = settling.then(settle);
});
on(["machine"], () => {
  if (isChosen) showChosen();
  else if (machine && machine.formula !== shownFormula) showFormula(machine.formula ?? "");
  isChosen &&= !machine;
  showBesideDraft();
});
on(["machine", "look"], layOut);
watch(({ signals }) => signals.map(digitOf), showValues);
