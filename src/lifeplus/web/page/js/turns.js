/** Whose turn it is in the active game, and making a move. */
import { send } from "./net/connection.js";
import { lab, settings } from "./state.js";

/** Returns the opponent that the settings name, as commands spell it. A game that has begun keeps its own. */
export function chosenOpponent() {
  return settings.level > 0 ? [settings.level, settings.computerPlays] : null;
}

export function isComputersTurn() {
  const { game, opponent } = lab.status ?? {};
  return Boolean(opponent && game?.turn === opponent.plays);
}

/** Returns how many moves Step back takes back: two if the last was the computer's answer, and otherwise one. */
export function movesInATurn() {
  const [moves, opponent] = [lab.status?.game?.moves ?? 0, lab.status?.opponent];
  return opponent && moves > 0 && moves % 2 === Number(opponent.plays === "white") ? 2 : 1;
}

/**
 * @param {unknown[]} cell
 * @param {number} seen The number of moves on the screen.
 */
export function sendMove(cell, seen) {
  return send("game_move", { cell: cell.map(String), seen });
}
