/** Whose turn it is in the active game, and making a move. */
import { send } from "./net/connection.js";
import { lab, settings } from "./state.js";

export function isComputersTurn() {
  return settings.level > 0 && lab.status?.game?.turn === settings.computerPlays;
}

/** Returns how many moves Step back takes back: two if the last was the computer's answer, and otherwise one. */
export function movesInATurn() {
  const moves = lab.status?.game?.moves ?? 0;
  return settings.level > 0 && moves > 0 && moves % 2 === Number(settings.computerPlays === "white") ? 2 : 1;
}

/**
 * Sends a move. The computer's answer shares one step of undo with the move before it.
 * @param {unknown[]} cell
 * @param {number} seen
 */
export function sendMove(cell, seen) {
  return send("game_move", { cell: cell.map(String), seen, gesture: seen - Number(isComputersTurn()) });
}
