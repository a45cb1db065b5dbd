/** Typing a formula, and working the machine that is on the board. */
import { find, make } from "../dom.js";
import { machine, readings, speedFor } from "../machine.js";
import { send, translated } from "../net/connection.js";
import { figure, say } from "../preferences.js";
import { adjust, lab, on, reducedMotion, watch } from "../state.js";
import { makeRoom } from "./tabs.js";
import { SPEEDS } from "./transport.js";

/** @import {Reading} from "../machine.js" */

const text = find("#formula", HTMLTextAreaElement);
/** Whether the machine to come was chosen just now, and not restored with a speed of its own. */
let isChosen = false;
/** Each shows its reading anew. They outlast a change of values, so that typing is not disturbed. @type {((reading: Reading) => void)[]} */
let updates = [];

export function expectMachine() {
  isChosen = true;
  if (machine) setPace();
}

function setPace() {
  if (machine) adjust({ speed: speedFor(SPEEDS, machine), follow: false });
}

async function build() {
  const reply = await send("formula", { text: text.value || text.placeholder, play: !reducedMotion }, true);
  find("#formula-error").textContent = reply.error ? translated(reply.error, reply) : "";
  if (!reply.status || reply.error) return;
  expectMachine();
  makeRoom();
}

/** Its name, its bits with the highest first, and its number. @param {Reading} reading */
function row({ name, bits }) {
  const isInput = bits[0].input;
  const buttons = bits.map((bit) => make("button", { type: "button", disabled: !isInput, title: bit.name }));
  const number = document.createElement("input");
  Object.assign(number, { inputMode: "numeric", readOnly: !isInput, ariaLabel: name, hidden: bits.length < 2 });
  number.onchange = () => send("switch", { name, on: number.value.trim() });
  updates.push((now) => {
    if (document.activeElement !== number || !isInput) number.value = String(now.value);
    now.bits.forEach((bit, k) => {
      const onclick = () => send("switch", { name: bit.name, on: !bit.on });
      Object.assign(buttons[k], { textContent: String(Number(bit.on)), ariaPressed: String(bit.on), onclick });
    });
  });
  return make("li", {}, make("code", {}, name), make("span", {}, ...[...buttons].reverse()), number);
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
  const settle = find("#settle");
  settle.hidden = !machine;
  if (machine) settle.textContent = say(machine.tick ? "nextTick" : "settle", { n: figure(String(machine.delay)) });
  showValues();
}

function showValues() {
  if (updates.length) for (const [k, reading] of readings().entries()) updates[k]?.(reading);
}

find("#build").addEventListener("click", build);
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) build();
});
find("#settle").addEventListener("click", () => {
  const [now, delay] = [BigInt(lab.status?.generation ?? 0), BigInt(machine?.delay ?? 0)];
  send("go_to", { generation: String(now + delay - (machine?.tick ? now % delay : 0n)) });
});
on(["machine"], () => {
  if (machine?.formula) text.value = machine.formula;
  if (machine && isChosen) setPace();
  isChosen &&= !machine;
});
on(["machine", "look"], layOut);
watch(({ signals }) => signals.map(({ on }) => on), showValues);
