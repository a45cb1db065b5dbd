/** A machine's inputs, outputs and gates, on the board. A label that finds no room is left out. */
import { find, make } from "../dom.js";
import { digitOf, machine, readings } from "../machine.js";
import { send } from "../net/connection.js";
import { say } from "../preferences.js";
import { camera } from "./camera.js";
import { overlay } from "./flat.js";
import { write } from "./labels.js";

/** @import {Reading} from "../machine.js" */
/** @import {Pen} from "./painting.js" */
/** @typedef {{text: string, pixel: number[], on?: boolean, input?: string}} Label */

const PIXELS_PER_LETTER = 8;
const LINE = 30;
const LEAST_CELL_FOR_GATES = 0.12;

/** @param {number[]} cell */
const pixelOf = (cell) => camera.pixelOf(cell.map(BigInt));
/** @param {Label} one @param {Label} other */
const overlap = (one, other) =>
  Math.abs(one.pixel[1] - other.pixel[1]) < LINE &&
  2 * Math.abs(one.pixel[0] - other.pixel[0]) < (one.text.length + other.text.length + 4) * PIXELS_PER_LETTER;

/**
 * Returns a label with a word's number, and labels for its bits too if they have room.
 * @param {Reading} reading
 * @returns {Label[]}
 */
function labelsOf({ name, bits, value }) {
  const own = bits.map((bit) => ({
    text: `${bit.name} = ${digitOf(bit)}`,
    pixel: pixelOf(bit.at),
    on: bit.on && bit.settled,
    input: bit.input ? bit.name : undefined,
  }));
  if (bits.length === 1) return own;
  const isCrowded = Boolean(machine?.formula) && own.some((label, k) => k > 0 && overlap(label, own[k - 1]));
  const [xs, ys] = [0, 1].map((axis) => own.map(({ pixel }) => pixel[axis]));
  const middle = (/** @type {number[]} */ along) => (Math.min(...along) + Math.max(...along)) / 2;
  const pixel = [middle(xs), isCrowded ? middle(ys) : Math.min(...ys) - 1.5 * LINE];
  const whole = {
    text: `${machine?.formula ? name : say("counted")} = ${value}`,
    pixel,
    on: value !== "?" && value > 0n,
  };
  return isCrowded ? [whole] : [...own, whole];
}

/**
 * @param {Label[]} labels
 * @param {Label[]} taken The labels placed so far. Those that find room are added to it.
 * @param {number[]} lines The numbers of lines by which a label may move down, with the best first.
 */
function withRoom(labels, taken, lines = [0]) {
  return labels.flatMap((label) => {
    if (!label.pixel.every((at, axis) => at > -50 && at < [camera.width, camera.height][axis] + 50)) return [];
    const [x, y] = label.pixel.map(Math.round);
    const places = lines.map((line) => ({ ...label, pixel: [x, y + line * LINE] }));
    const free = places.find((place) => !taken.some((other) => overlap(place, other)));
    if (free) taken.push(free);
    return free ?? [];
  });
}

/** Labels the signals and the gates. Signals are buttons, so that the keyboard reaches them too. @param {Pen} pen */
function paintMachine(pen) {
  /** @type {Label[]} */
  const taken = [];
  const [all, holder] = [readings().flatMap(labelsOf), find("#signals")];
  const labels = machine?.formula ? withRoom(all, taken, [0, 1, -1, 2, -2]) : all;
  if (holder.children.length !== labels.length)
    holder.replaceChildren(...labels.map(() => make("button", { type: "button" })));
  labels.forEach(({ text, pixel: [x, y], on, input }, k) => {
    const button = /** @type {HTMLButtonElement} */ (holder.children[k]);
    if (button.textContent !== text) button.textContent = text;
    const onclick = () => send("switch", { name: input, on: !on });
    Object.assign(button, { disabled: !input, ariaPressed: String(on), onclick });
    Object.assign(button.style, { left: `${x}px`, top: `${y}px` });
  });
  const gates = camera.cellPixels >= LEAST_CELL_FOR_GATES ? (machine?.gates ?? []) : [];
  const named = gates.map(({ label, at }) => ({ text: label, pixel: pixelOf(at) }));
  for (const { text, pixel } of withRoom(named, taken)) write(pen, text, pixel[0], pixel[1]);
}

overlay.painters.push(paintMachine);
