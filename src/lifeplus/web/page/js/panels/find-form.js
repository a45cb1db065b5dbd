/** The Find tab's form. Each kind of search keeps its own values, in 2D and in 3D, until the browser's tab closes. */
import { find, findAll } from "../dom.js";
import { keepInTab, recalled } from "../net/tab-storage.js";
import { figure, say } from "../preferences.js";
import { isSolid, lab, watch } from "../state.js";

/** @typedef {Record<string, string | boolean>} Question The kind of search, and the values of its fields. */

/** A later form of what is stored needs another name. */
const STORED = "findForm.1";

/**
 * The fields of each kind of search. In Life, and in 3D in 4555, their first values find something at once.
 * @type {Record<string, Question>}
 */
const FIELDS = {
  ship: { period: "4", shift: "1, 1", size: "5x5", margin: "1", symmetry: "none", all: false },
  oscillator: { period: "2", size: "5x5", margin: "1", symmetry: "none", all: false },
  "still-life": { size: "4x4", symmetry: "none", all: false },
  "long-ship": { period: "3", shift: "1, 0", width: "12", mirror: "any", all: false },
  parent: { generations: "1", margin: "2" },
  rule: { behaviour: "ship", longest_period: "12", family: "isotropic", all: true },
};
/** @type {Record<string, Question>} */
const IN_3D = {
  ship: { shift: "1, 1, 0", size: "3x3x4", symmetry: "mirror" },
  oscillator: { size: "3x3x3" },
  "still-life": { size: "3x3x3" },
  rule: { behaviour: "oscillator", family: "totalistic" },
};

const kindChoice = find("#find-kind", HTMLSelectElement);
const fields = /** @type {HTMLInputElement[]} */ (findAll("#find-form [name]"));
/** @type {{kind?: string, values?: Record<string, Question>}} */
const { kind: storedKind = "ship", values = {} } = recalled(STORED) ?? {};

const unknownCount = () => (lab.status?.unknown ? lab.status.unknown.split(" ").length : 0);
const valuesKey = () => `${kindChoice.value} ${isSolid() ? 3 : 2}`;

/** Returns the question that the form asks. It has only the fields that apply. @returns {Question} */
export function question() {
  const kind = kindChoice.value;
  // A drawing that has unknown cells, with a margin round it, takes the place of the empty box.
  const unused = unknownCount() ? "size" : "size" in FIELDS[kind] && "margin";
  const names = Object.keys(FIELDS[kind]).filter((name) => name !== unused);
  const chosen = { ...FIELDS[kind], ...(isSolid() ? IN_3D[kind] : {}), ...values[valuesKey()] };
  return { kind, ...Object.fromEntries(names.map((name) => [name, chosen[name]])) };
}

/** Returns a text that changes whenever pressing Find would ask something else. */
export function subject() {
  const { world, unknown, revision, generation } = lab.status ?? {};
  const usesDrawing = ["parent", "rule"].includes(kindChoice.value) || (takesUnknownCells() && unknown);
  return JSON.stringify([question(), world, usesDrawing ? [unknown, revision, generation] : null]);
}

/** Chooses a kind of search, and gives its fields those values, or else their first values. @param {Question} wanted */
export function fillForm({ kind, ...own }) {
  kindChoice.value = String(kind);
  values[valuesKey()] = own;
  render();
}

/** Whether the chosen kind of search can use unknown cells. */
export function takesUnknownCells() {
  return "size" in FIELDS[kindChoice.value] || kindChoice.value === "parent";
}

function render() {
  const asked = question();
  for (const field of fields) {
    const value = asked[field.name];
    /** @type {HTMLElement} */ (field.closest("label")).hidden = value === undefined;
    Object.assign(field, typeof value === "boolean" ? { checked: value } : { value: value ?? "" });
  }
  const phrase = asked.kind === "parent" ? "unknownInChild" : unknownCount() ? "usesDrawing" : "usesBox";
  find("#find-about").textContent = say(`find-${asked.kind}-about`);
  find("#find-unknown").hidden = !takesUnknownCells();
  find("#find-unknown small").textContent = say(phrase, { n: figure(unknownCount()) });
  keep();
}

function keep() {
  keepInTab(STORED, { kind: kindChoice.value, values });
}

kindChoice.value = storedKind in FIELDS ? storedKind : "ship";
kindChoice.addEventListener("input", render);
for (const field of fields) {
  field.addEventListener("input", () => {
    const value = field.type === "checkbox" ? field.checked : field.value;
    values[valuesKey()] = { ...values[valuesKey()], [field.name]: value };
    keep();
  });
}
watch(({ world }) => [world.size.length, unknownCount()], render);
