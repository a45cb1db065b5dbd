/** Whose turn it is in the active game, and making a move. */
import { send } from "./net/connection.js";
import { lab, settings } from "./state.js";

export function isComputersTurn() {
  return settings.level > 0 && lab.status?.game?.turn === settings.computerPlays;
}

/** The moves that Step back takes back: with the computer's, the one that it answered. */
export function movesInATurn() {
  const moves = lab.status?.game?.moves ?? 0;
  return settings.level > 0 && moves > 0 && moves % 2 === Number(settings.computerPlays === "white") ? 2 : 1;
}

/** The computer's answer shares a step of undo with the move before it. @param {unknown[]} cell @param {number} seen */
export function sendMove(cell, seen) {
  return send("game_move", { cell: cell.map(String), seen, gesture: seen - Number(isComputersTurn()) });
}
