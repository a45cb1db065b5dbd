/** The computer as the other player of the active game, and as a source of hints. */
import { find } from "../dom.js";
import { send } from "../net/connection.js";
import { lab, on } from "../state.js";
import { previewMove } from "../views/move-preview.js";

const level = find("#level", HTMLSelectElement);
const side = find("#computer-plays", HTMLSelectElement);
/** The position that was last asked about, so that none is asked about twice. @type {number | undefined} */
let askedAbout;
let movesBefore = 0;

/** @param {number} wanted */
function suggestion(wanted) {
  return send("suggest", { level: wanted, seed: Math.floor(Math.random() * 1e9) });
}

export function isComputersTurn() {
  return Boolean(Number(level.value)) && lab.status?.game?.turn === side.value;
}

export async function hint() {
  const revision = lab.status?.revision;
  const { answer } = await suggestion(3);
  if (answer && revision === lab.status?.revision) previewMove(answer.cell);
}

async function moveIfDue() {
  const status = lab.status;
  if (!lab.online) askedAbout = undefined;
  if (!status?.game || !lab.online) return;
  const wasTakenBack = status.game.moves === movesBefore - 1 && status.game.moves > 0;
  movesBefore = status.game.moves;
  if (!isComputersTurn() || askedAbout === status.revision) return;
  askedAbout = status.revision;
  if (wasTakenBack) return void send("step", { by: -1 }); // or it would make the same move again at once
  const { answer } = await suggestion(Number(level.value));
  if (answer && status.revision === lab.status?.revision && isComputersTurn())
    send("game_move", { cell: answer.cell, seen: status.game.moves });
}

for (const list of [level, side]) {
  list.addEventListener("change", () => {
    askedAbout = undefined;
    moveIfDue();
  });
}
on(["status"], moveIfDue);
