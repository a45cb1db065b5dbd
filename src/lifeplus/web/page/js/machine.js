/** The machine that is on the board, and its readings. */
import { send } from "./net/connection.js";
import { announce, lab, on } from "./state.js";

/** @import {Status} from "./types.js" */
/**
 * @typedef {object} Machine
 * @property {string | null} formula
 * @property {number} delay
 * @property {number | null} tick
 * @property {string[]} registers
 * @property {Record<string, string[]>} words The names of each word's bits, with the lowest first.
 * @property {{label: string, at: number[]}[]} gates
 *
 * @typedef {Status["signals"][number]} Signal
 * @typedef {{name: string, bits: Signal[], value: bigint | "?"}} Reading A reading is of one word, or of one bit that
 *   belongs to no word. Its value is a question mark until it has settled.
 */

/** @type {Machine | null} */
export let machine = null;
/** @type {string | null | undefined} */
let askedAbout = null;

/** @returns {Reading[]} */
export function readings() {
  const signals = new Map(lab.status?.signals.map((signal) => [signal.name, signal]));
  const words = Object.entries(machine?.words ?? {});
  const wordOf = new Map(words.flatMap(([word, bits]) => bits.map((bit) => [bit, word])));
  const bitsOf = new Map(words);
  return [...new Set([...signals.keys()].map((name) => wordOf.get(name) ?? name))].map((name) => {
    const bits = (bitsOf.get(name) ?? [name]).flatMap((bit) => signals.get(bit) ?? []);
    const value = bits.reduceRight((sum, { on }) => 2n * sum + BigInt(on), 0n);
    return { name, bits, value: bits.every(({ settled }) => settled) ? value : "?" };
  });
}

/** @param {Signal} bit */
export function digitOf({ on, settled }) {
  return settled ? String(Number(on)) : "?";
}

/**
 * Returns the speed at which a machine answers in a few seconds, or ticks slowly enough to be read.
 * @param {(number | string)[]} speeds
 * @param {Machine} own
 */
export function speedFor(speeds, { tick, delay }) {
  const wanted = tick ?? delay / 3;
  return speeds.find((speed) => Number(speed) >= Math.max(0.9 * wanted, 120)) ?? (tick ? 2 * tick : "max");
}

on(["status"], async () => {
  const key = lab.status?.machine ?? null;
  if (key === askedAbout || !lab.online) return;
  [askedAbout, machine] = [key, null];
  const reply = key ? await send("machine") : {};
  if (key !== askedAbout) return;
  if (key && !reply.status) askedAbout = undefined; // the connection was lost
  machine = reply.answer ?? null;
  announce("machine");
  announce("sketch");
});
