/** The computer as the other player of the active game, and as a source of hints. */
import { find } from "../dom.js";
import { send } from "../net/connection.js";
import { adjust, lab, on, settings, watch } from "../state.js";
import { chosenOpponent, isComputersTurn, sendMove } from "../turns.js";
import { previewMove } from "../views/move-preview.js";

const level = find("#level", HTMLSelectElement);
const side = find("#computer-plays", HTMLSelectElement);
/**
 * The revision of the position that the computer is answering, so that it is not asked twice.
 * @type {number | undefined}
 */
let askedAbout;

/** @param {number} wanted */
function suggestion(wanted) {
  return send("suggest", { level: wanted, seed: Math.floor(Math.random() * 1e9) });
}

export async function hint() {
  const revision = lab.status?.revision;
  const { answer } = await suggestion(3);
  if (answer && revision === lab.status?.revision) previewMove(answer.cell);
}

async function moveIfDue() {
  const status = lab.status;
  if (!lab.online || !isComputersTurn()) askedAbout = undefined;
  if (!status?.game || !status.opponent || !lab.online || !isComputersTurn() || askedAbout === status.revision) return;
  askedAbout = status.revision;
  const { answer } = await suggestion(status.opponent.level);
  if (answer && status.revision === lab.status?.revision && isComputersTurn()) sendMove(answer.cell, status.game.moves);
}

/** The choice is for the game on the board, if there is one, and for the games that begin later. */
function choose() {
  adjust({ level: Number(level.value), computerPlays: side.value });
  if (lab.status?.game) send("choose_opponent", { opponent: chosenOpponent() });
}

/** @param {import("../types.js").Status} status */
function shownOpponent({ game, opponent }) {
  return [String(game ? (opponent?.level ?? 0) : settings.level), opponent?.plays ?? settings.computerPlays];
}

level.addEventListener("change", choose);
side.addEventListener("change", choose);
on(["status"], moveIfDue);
watch(shownOpponent, (status) => {
  [level.value, side.value] = shownOpponent(status);
});
