/** The strip below the board: speed, counts, and how the game ended. */
import { chip, find, make } from "../dom.js";
import { ask } from "../messages.js";
import { send, UNTIMED_SPEEDS } from "../net/connection.js";
import { figure, language, say } from "../preferences.js";
import { adjust, lab, settings, watch } from "../state.js";
import { CHIPS } from "../views/palette.js";
import { outcomeText } from "./phrases.js";

/** @import {Status} from "../types.js" */

/** The notches of the speed slider, in generations a second. */
export const SPEEDS = [1, 2, 3, 5, 10, 15, 30, 60, 120, 250, 500, 1000, 4000, 16000, ...UNTIMED_SPEEDS];

const speed = find("#speed", HTMLInputElement);
/**
 * The goal of the jump that is under way, and the generation at which it began.
 * @type {{goal: string, from: bigint} | null}
 */
let setOut = null;

/**
 * Returns the slider's first notch at or above the speed. A machine or a saved page may have a speed between two
 * notches.
 */
function notch() {
  return SPEEDS.findIndex((one) =>
    typeof settings.speed === "string" ? one === settings.speed : !(Number(one) < settings.speed),
  );
}

/** @param {number} notches */
export function changeSpeed(notches) {
  const isBelowNotch = notches > 0 && !SPEEDS.includes(settings.speed);
  adjust({ speed: SPEEDS[notch() + notches - Number(isBelowNotch)] ?? settings.speed });
}

export async function askForGeneration() {
  const generation = await ask(say("whichGeneration"), lab.status?.generation);
  if (generation !== null) send("go_to", { generation });
}

speed.max = String(SPEEDS.length - 1);
speed.addEventListener("input", () => adjust({ speed: SPEEDS[speed.valueAsNumber] }));
find("#go-to").addEventListener("click", askForGeneration);

watch(
  () => settings.speed,
  () => {
    const text =
      typeof settings.speed === "string"
        ? say(settings.speed)
        : say("aSecond", { n: settings.speed.toLocaleString(language()) });
    speed.valueAsNumber = notch();
    speed.ariaValueText = find("#speed-text").textContent = text;
  },
);
watch(
  ({ generation, populationWithoutMarks, colours, world }) => [
    generation,
    populationWithoutMarks,
    colours,
    world.colours,
  ],
  ({ generation, populationWithoutMarks: population, colours, world }) => {
    Object.assign(find("#generation"), { textContent: figure(generation), title: generation });
    Object.assign(find("#population"), { textContent: figure(population), title: population });
    const counts = CHIPS.slice(0, colours ? world.colours : 0).map((name, k) =>
      make("span", { title: say(name) }, chip(name), ` ${figure(colours?.[k + 1] ?? 0)}`),
    );
    find("#by-colour").replaceChildren(...counts);
  },
);
watch(
  (status) => [status.outcome, status.playing, status.game, Boolean(jumpOf(status))],
  (status) => {
    const { outcome, playing, game } = status;
    let text = outcome && outcomeText(outcome);
    if (game) text = say(game.winner ? `${game.winner}Wins` : `${game.turn}ToMove`);
    if (game?.turn && game.maxMoves) text += ` · ${say("moveOf", { n: game.moves + 1, of: game.maxMoves })}`;
    find("#ending").hidden = !text || Boolean(jumpOf(status));
    find("#ending > span").replaceChildren(...(game?.turn ? [chip(game.turn), " "] : []), text ?? "");
    find("#ending button").hidden = playing || Boolean(game) || outcome?.kind === "extinct";
  },
);
watch(jumpOf, (status) => {
  const jump = jumpOf(status);
  find("#jump").hidden = !jump;
  if (jump?.goal !== setOut?.goal) setOut = jump && { goal: jump.goal, from: BigInt(status.generation) };
  if (!jump || !setOut) return;
  const [reached, goal] = [jump.reached, jump.goal].map(BigInt);
  const from = setOut.from < goal ? setOut.from : BigInt(status.firstGeneration); // going back is replaying
  const done = from >= goal ? 0n : (1000n * (reached - from)) / (goal - from);
  find("#jump span").textContent = say("goingTo", { goal: figure(goal), reached: figure(reached) });
  find("#jump progress", HTMLProgressElement).value = Number(done) / 1000;
});

/** Returns the jump that is under way, if it is long or slow enough to show its progress. @param {Status} status */
function jumpOf({ goal, generation, playing }) {
  if (lab.progress && (playing || goal)) return lab.progress;
  return goal !== null && BigInt(goal) - BigInt(generation) > 100n ? { reached: generation, goal } : null;
}
