/** "Why does this cell change?": the explanation of the cell that is pointed at, and marks on the coming changes. */
import { find, make } from "../dom.js";
import { send, translated } from "../net/connection.js";
import { closePanelOnPhones } from "../panels/tabs.js";
import { language, say } from "../preferences.js";
import { adjust, announce, isSolid, lab, on, settings } from "../state.js";
import { camera } from "./camera.js";
import { paintExplanation, paintFates } from "./explanation-marks.js";
import { overlay } from "./flat.js";
import { sheetPainters } from "./sheets.js";

/** @import {Action} from "../board-actions.js" */
/** @import {Reply} from "../types.js" */
/** @import {Squares} from "./explanation-marks.js" */

/** Nothing is asked while the game runs faster than this many generations a second, so that it is not slowed. */
const FASTEST_EXPLAINED = 5;
const LEAST_MARKED_CELL = 6;

/** A question to the server, which is asked again whenever its subject changes. Only one is under way at a time. */
class Question {
  /** @type {Reply} */
  reply = {};
  #subject = "";
  #isWaiting = false;

  /** @param {string} command */
  constructor(command) {
    this.command = command;
  }

  /** @param {Record<string, unknown>} fields @param {unknown} [view] Whatever else the answer depends on. */
  async ask(fields, view) {
    const { generation, revision, world } = lab.frame?.status ?? {};
    const subject = JSON.stringify([fields, view, generation, revision, world?.text, lab.online]);
    if (this.#isWaiting || subject === this.#subject) return;
    [this.#isWaiting, this.#subject] = [true, subject];
    this.reply = await send(this.command, fields, true);
    this.#isWaiting = false;
    announce("sketch");
  }

  /** The answer, if it is about the cells that are on the screen. */
  get answer() {
    const [{ answer }, shown] = [this.reply, lab.frame?.status];
    return answer && answer.generation === shown?.generation && answer.revision === shown?.revision ? answer : null;
  }

  get error() {
    const cause = this.reply.error && translated(this.reply.error, this.reply);
    return cause && `${cause[0].toUpperCase()}${cause.slice(1)}.`;
  }
}

const [cell, changes] = [new Question("explain"), new Question("coming_changes")];

const isExplaining = () => lab.tool === "explain";
const isTooFast = () =>
  Boolean(lab.status?.goal || (lab.status?.playing && !(Number(settings.speed) <= FASTEST_EXPLAINED)));
const pointedCell = () => (lab.pointed?.length === lab.status?.world.size.length ? lab.pointed : null);

function toggle() {
  lab.tool = isExplaining() ? "draw" : "explain";
  if (isExplaining()) closePanelOnPhones();
  showSheetsIf(isExplaining());
  adjust({});
}

/** A volume's cells can be pointed at and marked only on its sheets. @param {boolean} isNeeded */
function showSheetsIf(isNeeded) {
  announce("status");
  if (isNeeded && isSolid() && !find("#sheets").checkVisibility()) adjust({ volumeView: "sheets" });
}

/** @type {Record<string, Action>} */
export const explainingActions = {
  explain: { run: toggle, keys: ["Y"], icon: "explain", pressed: isExplaining },
  stopExplaining: { run: toggle, keys: ["Escape"], icon: "close", enabled: isExplaining },
  markChanges: {
    run() {
      adjust({ changes: !settings.changes });
      showSheetsIf(settings.changes);
    },
    keys: ["U"],
  },
};

/** @returns {(string | Node)[] | null} The bar's words, or null while an answer is awaited. */
function words() {
  if (!lab.online) return [];
  if (isTooFast()) return [say("pauseToExplain")];
  if (!pointedCell()) return [(settings.changes && changes.error) || say("pointToExplain")];
  if (cell.error) return [cell.error];
  return cell.answer && [make("strong", {}, `${cell.answer.name} `), cell.answer.text[language()]];
}

function update() {
  find("#explanation").hidden = !isExplaining();
  if (!isExplaining()) return;
  const pointed = pointedCell();
  if (pointed && lab.frame && !isTooFast()) cell.ask({ cell: pointed.map(String) });
  const [text, content] = [find("#explanation p"), words()];
  const wanted = content && make("p", {}, ...content);
  if (wanted && wanted.textContent !== text.textContent) text.replaceChildren(...wanted.childNodes);
}

/** @param {CanvasRenderingContext2D} pen @param {Squares} squares @param {unknown} view */
function paint(pen, squares, view) {
  if (!lab.frame || isTooFast()) return;
  if (settings.changes && squares.size >= LEAST_MARKED_CELL) {
    changes.ask({}, view);
    if (changes.answer) paintFates(pen, squares, changes.answer);
  }
  if (isExplaining() && pointedCell() && cell.answer) paintExplanation(pen, squares, cell.answer);
}

overlay.painters.push((pen) => {
  const squares = { cornerOf: camera.squareOf.bind(camera), size: camera.cellPixels, isRound: camera.showsHexagons };
  paint(pen, squares, camera.window());
});
sheetPainters.push((pen, cornerOf, size) => {
  const picture = lab.frame?.picture;
  if (picture && !picture.level) paint(pen, { cornerOf, size }, String([picture.corner, picture.size]));
});
on(["status", "frame", "sketch", "pointed", "look"], update);
on(["opened"], () => {
  lab.pointed = null;
  update();
});
