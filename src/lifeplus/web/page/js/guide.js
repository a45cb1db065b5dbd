/** The guided lessons. The server has their words and boards, in `guide.toml`. */
import { showIf } from "./controls.js";
import { find, findAll, make } from "./dom.js";
import { preference } from "./host.js";
import { toast } from "./messages.js";
import { save } from "./net/autosave.js";
import { send } from "./net/connection.js";
import { saveOf } from "./net/database.js";
import { openSave } from "./panels/saves.js";
import { closePanelOnPhones, showTab } from "./panels/tabs.js";
import { language, say } from "./preferences.js";
import { adjust, announce, lab, on, settings, watch } from "./state.js";
import { camera } from "./views/camera.js";
import { fit } from "./views/flat.js";

/** @import {Action} from "./board-actions.js" */
/** @import {Status} from "./types.js" */
/**
 * @typedef {[english: string, russian: string]} Texts
 * @typedef {{control: string, until: Record<string, unknown>}} Task
 * @typedef {{id: string, title: Texts, text: Texts, result: Texts, tasks: Task[], settings?: object, close?: boolean,
 *   cellPixels?: number, pauses?: boolean}} Step
 * @typedef {{title: Texts, steps: Step[]}} Lesson
 */

const USUAL_SETTINGS = {
  speed: 30,
  pauseAtEnd: true,
  follow: false,
  volumeView: "sheets",
  marks: false,
  changes: false,
  labels: false,
};

const card = find("#guide");
/** @type {Lesson[]} */
let lessons = [];
/** The step that is shown. Without one, the card lists the lessons. @type {Step | undefined} */
let step;
let isDone = false;
/** How many boards have been asked for, and have not come yet. */
let boardsComing = 0;
/** The selector of the control that is pointed at. */
let pointedAt = "";
/** The user's settings from before the lessons, and the key of the drawing that was on the board then, if any. */
let before = { settings: {}, drawing: "" };
let shown = "";

const inLanguage = (/** @type {Texts} */ [english, russian]) => (language() === "ru" ? russian : english);
const allSteps = () => lessons.flatMap(({ steps }) => steps);
const storedStep = () => allSteps().find(({ id }) => id === preference("guideStep"));
const hasItsBoard = () => !boardsComing && lab.status?.guideStep === step?.id;

/** Returns what a task can wait for. @param {Status} status @returns {Record<string, unknown>} */
function factsOf({ generation, population, bounds, outcome, world, signals }) {
  return {
    ...settings,
    tool: lab.tool,
    pointed: lab.pointed?.join(),
    generation,
    population,
    box: bounds?.max.map((last, axis) => BigInt(last) - BigInt(bounds.min[axis]) + 1n).join("x"),
    ending: outcome?.kind,
    rule: world.rule,
    edge: world.edge,
    neighbours: world.neighbours,
    square: lab.frame?.record?.at(-1)?.squares?.split(" "),
    signalsOn: signals.flatMap(({ name, on }) => (on ? [name] : [])).join(" "),
  };
}

/** @param {Task} task @param {Status} status */
function isMet({ until }, status) {
  const facts = factsOf(status);
  return Object.entries(until).every(([name, wanted]) =>
    name === "generation" ? Number(facts[name]) >= Number(wanted) : [facts[name]].flat().includes(wanted),
  );
}

/** Shows a step and opens its board. With no step, it lists the lessons. @param {Step | undefined} wanted */
async function goTo(wanted) {
  [step, isDone] = [wanted, false];
  preference("guideState", wanted ? "open" : "closed");
  if (!wanted) return announce("status");
  preference("guideStep", wanted.id);
  if (!lab.status?.guideStep && !boardsComing)
    before = { settings: { ...settings }, drawing: lab.status?.isEdited ? save.key : before.drawing };
  Object.assign(lab, { tool: "draw", ink: 1 });
  closePanelOnPhones();
  boardsComing++;
  await send("guide_step", { step: wanted.id, settings: { ...USUAL_SETTINGS, ...wanted.settings } });
  boardsComing--;
  if (wanted.close && hasItsBoard()) fit();
  if (wanted.cellPixels && hasItsBoard()) camera.zoom = Math.log2(wanted.cellPixels);
  announce("sketch");
  announce("status");
}

/** @param {number} steps */
function move(steps) {
  return step && goTo(allSteps()[allSteps().indexOf(step) + steps]);
}

/** Brings the control that is pointed at into view, and returns it. */
function revealControl() {
  const [control] = findAll(pointedAt);
  const panel = control?.closest("[role=tabpanel]");
  if (panel) showTab(panel.id);
  else closePanelOnPhones();
  control?.scrollIntoView({ block: "nearest" });
  return control;
}

/** Marks the control of the first task that is still to do, and notices when none is left. */
function followTasks() {
  const { status } = lab;
  const tasks = step && status && !isDone && hasItsBoard() ? step.tasks : [];
  const task = tasks.find((one) => status && !isMet(one, status));
  if (tasks.length && !task) {
    isDone = true;
    if (step?.pauses) send("pause");
  }
  const isNew = task && task.control !== pointedAt;
  pointedAt = task?.control ?? "";
  const controls = pointedAt ? findAll(pointedAt) : [];
  for (const control of new Set([...findAll(".pointed-at"), ...controls]))
    control.classList.toggle("pointed-at", controls.includes(control));
  if (isNew) revealControl();
}

/** Changes an element's content only if its text differs, so that a screen reader says just what is new. */
function fill(/** @type {string} */ selector, /** @type {(Node | string)[]} */ ...content) {
  const fresh = make("p", {}, ...content);
  if (fresh.textContent !== find(selector).textContent) find(selector).replaceChildren(...fresh.childNodes);
}

function showLessons() {
  const button = (/** @type {string} */ label, /** @type {Step} */ first) => {
    const onclick = () => {
      goTo(first);
      render();
      find("#guide-words").focus();
    };
    return make("button", { type: "button", onclick }, label);
  };
  const buttons = lessons.map(({ title, steps }, k) =>
    button(say("lesson", { n: k + 1, title: inLanguage(title) }), steps[0]),
  );
  const earlier = storedStep();
  if (earlier) buttons.push(button(say("goOnFrom", { title: inLanguage(earlier.title) }), earlier));
  buttons.at(earlier ? -1 : 0)?.classList.add("primary");
  fill("#guide-title", say("guideTitle"));
  fill("#guide-text", say("guideOffer"));
  fill("#guide-result");
  find("#guide-lessons").replaceChildren(...buttons);
}

/** @param {Step} present */
function showStep(present) {
  const lesson = /** @type {Lesson} */ (lessons.find(({ steps }) => steps.includes(present)));
  const place = { title: inLanguage(lesson.title), n: lesson.steps.indexOf(present) + 1, of: lesson.steps.length };
  fill("#guide-title", `${inLanguage(present.title)} `, make("small", {}, say("placeInLesson", place)));
  fill("#guide-text", inLanguage(present.text));
  if (isDone) fill("#guide-result", make("strong", {}, say("stepDone")), ` ${inLanguage(present.result)}`);
  else fill("#guide-result", ...(pointedAt || boardsComing ? [] : [say("notTheStepsBoard")]));
  find("#guide-where", HTMLButtonElement).disabled = !pointedAt;
  find("#guide-next").classList.toggle("primary", isDone);
}

function render() {
  followTasks();
  const wanted = JSON.stringify([card.hidden, step?.id, isDone, pointedAt, boardsComing, language()]);
  if (wanted === shown) return;
  shown = wanted;
  if (card.hidden) return;
  if (step) showStep(step);
  else showLessons();
  if (!step && card.contains(document.activeElement)) find("#guide-words").focus(); // its buttons are going
  find("#guide-lessons").hidden = Boolean(step);
  find("#guide-moves").hidden = !step;
  find("#guide-keys").hidden = !findAll("canvas.pointed-at").length;
  find("#guide-words").scrollTop = find("#guide-result").textContent ? find("#guide-words").scrollHeight : 0;
}

async function close() {
  goTo(undefined);
  showIf(card, false);
  const left = lab.status?.guideStep ? before : undefined;
  before = { settings: {}, drawing: "" };
  adjust(left?.settings ?? {});
  const drawing = left?.drawing && (await saveOf(left.drawing));
  if (drawing) toast(say("earlierDrawing"), { offer: { label: say("restore"), accept: () => openSave(drawing) } });
}

function open() {
  card.hidden = false;
  announce("status");
}

/**
 * Shows the step that was open before a reload, or else offers the lessons if that has never been done.
 * @param {boolean} hasOwnAim Whether the user came for a link or for an earlier drawing.
 */
export async function startGuide(hasOwnAim) {
  const guide = await (await fetch("guide.json")).json();
  const state = preference("guideState");
  lessons = guide.lessons;
  if (state === "open") step = storedStep();
  if (step || (!state && !hasOwnAim && guide.isOffered)) {
    preference("guideState", step ? "open" : "closed");
    card.hidden = false;
  }
  watch(isLeftOver, (status) => isLeftOver(status) && send("leave_guide"));
  announce("status");
}

/**
 * Whether a lesson's board is shown without the lessons, as after closing them, an undo or a link. Small edits of it
 * would count as practice, and would not be kept.
 * @param {Status} status
 */
function isLeftOver({ guideStep }) {
  return Boolean(lab.online && card.hidden && guideStep);
}

/** @type {Record<string, Action>} */
export const guideActions = {
  guide: {
    run() {
      if (!card.hidden) return close();
      open();
      return find("#guide-words").focus();
    },
    icon: "guide",
    pressed: () => !card.hidden,
  },
  guideNext: { run: () => move(1), keys: ["C"], enabled: () => step },
};

find("#guide-back").addEventListener("click", () => move(-1));
find("#guide-next").addEventListener("click", () => move(1));
find("#guide-again").addEventListener("click", () => move(0));
find("#guide-where").addEventListener("click", () => revealControl()?.focus());
find("#guide-close").addEventListener("click", close);
card.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.stopPropagation();
  close();
});
on(["status", "frame", "pointed", "look"], render);
