/** The Find tab: starting and stopping a search, its examples, and the offer of a parent. */
import { editable, tool } from "../board-actions.js";
import { card, find, findAll } from "../dom.js";
import { toast } from "../messages.js";
import { send, showError, translated } from "../net/connection.js";
import { keepInTab, recalled } from "../net/tab-storage.js";
import { language, say } from "../preferences.js";
import { adjust, announce, isSolid, lab, on, reducedMotion, settings, watch } from "../state.js";
import { movesInATurn } from "../turns.js";
import { fillForm, question, subject, takesUnknownCells } from "./find-form.js";
import { showReport } from "./find-results.js";
import { showTab } from "./tabs.js";

/** @import {Action} from "../board-actions.js" */
/** @import {FindExample, Reply} from "../types.js" */
/** @import {Report} from "./find-results.js" */

/** A later form of what is stored needs another name. */
const STORED = "findReport.1";
/** The autosave shares the tab's storage, and matters more. */
const LONGEST_STORED = 1_000_000;
const MILLISECONDS_BETWEEN_REPORTS = 500;
const PROOFS = ["none", "garden", "ancestor"];

const unknownTool = tool("unknown", "A");
/** @type {Report | null} */
let report = interrupted(recalled(STORED));
/** The reply that refused the last search, if one did. @type {Reply | null} */
let refusal = null;
/** The number of the latest search. The answers to earlier searches are not shown. */
let latest = 0;
/** The subject of the search that the report answers. */
let answered = "";

/** Whether a proof is shown that the user could take for an answer about the present form and board. */
const isOutdated = () => PROOFS.includes(report?.verdict ?? "") && answered !== subject();

/** A search ends when its connection does, so one that was running is then unfinished. @param {Report | null} last */
function interrupted(last) {
  return last?.verdict === "running" ? { ...last, verdict: "unfinished" } : last;
}

/** @param {Report | null} later */
function take(later) {
  report = later;
  keepInTab(STORED, JSON.stringify(report).length < LONGEST_STORED ? report : null);
  render();
}

function render() {
  const cause = refusal?.error ? translated(refusal.error, refusal) : "";
  find("#find-error").textContent = cause && cause[0].toUpperCase() + cause.slice(1);
  find("#find-stop").hidden = report?.verdict !== "running";
  find("#find-earlier").hidden = !isOutdated();
  showReport(report);
}

/** Asks how the search is going, for as long as it runs. Only new results are sent. @param {number} number */
async function follow(number) {
  const isRunning = () => number === latest && report?.verdict === "running";
  while (isRunning()) {
    await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_REPORTS));
    const shown = report?.results ?? [];
    const { answer } = isRunning() ? await send("find_progress", { skip: shown.length }, true) : { answer: null };
    if (answer && isRunning()) take({ ...answer, verdict: "running", results: [...shown, ...answer.results] });
  }
}

async function search() {
  const [number, asked, before] = [++latest, subject(), interrupted(report)];
  const nothingYet = { title: null, world: null, bounds: null, tried: null, seconds: 0, results: [], partial: null };
  refusal = null;
  take({ verdict: "running", ...nothingYet });
  find("#find-report").scrollIntoView({ block: "nearest" });
  const replied = send("find", { question: question(), is_still: reducedMotion }, true);
  follow(number);
  const reply = await replied;
  if (number !== latest) return;
  if (document.activeElement === find("#find-stop")) find("#find-start").focus();
  refusal = reply.error ? reply : lab.online ? null : { error: say("findIsOffline") };
  if (reply.answer) answered = asked;
  // A search that never began, perhaps because of a typing mistake, leaves the last results in place.
  take(reply.answer ?? (report?.bounds ? interrupted(report) : before));
  for (const selector of ["#find-results > :first-child", refusal ? "#find-error" : "#find-verdict"]) {
    findAll(selector)[0]?.scrollIntoView({ block: "nearest" });
  }
}

/** The server may take some seconds to stop, so the page does not wait for its last report. */
function stop() {
  send("stop_finding");
  find("#find-start").focus();
  take(interrupted(report));
}

/** @param {FindExample} example */
async function tryExample({ document, question }) {
  const reply = await send("open_link", { document, settings: { follow: false } });
  if (!reply.status || reply.error) return;
  fillForm(question);
  find("#find").scrollTop = 0;
  await search();
}

function findParent() {
  showTab("find");
  fillForm({ kind: "parent" });
  return search();
}

/** Steps back. If there is no earlier generation, and the objects cannot be wound back, this offers to find a parent. */
async function stepBack() {
  const reply = await send("step", { by: -movesInATurn() }, true);
  if (!reply.error) return;
  const { game, generation, firstGeneration } = reply.status ?? {};
  if (game || generation !== firstGeneration) showError(reply);
  else toast(say("nothingEarlier"), { offer: { label: say("findParent"), accept: findParent } });
}

/** Makes the selection unknown. With no selection it takes up the tool that marks cells, or puts it down. */
function markUnknown() {
  if (!takesUnknownCells()) fillForm({ kind: "still-life" });
  if (find("#find").hidden) showTab("find");
  if (isSolid() && ["cubes", "projections"].includes(settings.volumeView)) adjust({ volumeView: "sheets" });
  if (lab.status?.selection) return void send("fill_unknown");
  if (lab.tool !== "unknown") return unknownTool.run();
  lab.tool = "draw";
  announce("status");
}

/** @param {Action} back The action that steps back, as the player has it. @returns {Record<string, Action>} */
export function findingActions(back) {
  return {
    back: { ...back, run: stepBack },
    unknown: { ...unknownTool, run: markUnknown, label: ({ selection }) => (selection ? "fillUnknown" : "unknown") },
    clearUnknown: { run: () => send("clear_unknown"), enabled: (status) => editable(status) && status.unknown },
  };
}

find("#find-form").addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
find("#find-stop").addEventListener("click", stop);
find("#find-form").addEventListener("input", render);
watch(isOutdated, render);
on(["look"], () => {
  const cardOf = (/** @type {FindExample} */ one) =>
    card("", one.title[language()], [one.about[language()]], () => tryExample(one));
  find("#find-examples").replaceChildren(...(lab.library.findExamples ?? []).map(cardOf));
  render();
});
// The tool's only button is on this tab, so the tool is put down when that button is gone.
on(["status"], () => {
  if (lab.tool !== "unknown" || !(find("#find").hidden || find("#find-unknown").hidden)) return;
  lab.tool = "draw";
  announce("status");
});
