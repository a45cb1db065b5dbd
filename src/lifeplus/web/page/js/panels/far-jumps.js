/** Offering unbounded space for a far jump of a fractal, which the walls of its board would turn to noise. */
import { toast } from "../messages.js";
import { send } from "../net/connection.js";
import { say } from "../preferences.js";
import { announce, watch } from "../state.js";

/** @import {Status} from "../types.js" */

/** @type {Element | undefined} */
let offer;

/**
 * With birth on 1 a pattern grows by a cell a generation, so a jump longer than the board's side hits a wall. Birth on 0
 * makes the background flash instead.
 * @param {Status} status
 */
function willHitWalls({ world, goal, generation }) {
  if (world.birth?.[0] !== 1 || !world.edge || world.named || !goal) return false;
  return world.size.every((side) => BigInt(goal) - BigInt(generation) > BigInt(side ?? 0));
}

/** Makes the jump again from the start, since the cells may have met the walls already. @param {string} goal */
async function jumpInUnboundedSpace(goal) {
  await send("reset");
  if ((await send("world", { size: "unbounded" })).error) return;
  announce("opened");
  await send("go_to", { generation: goal });
}

watch(
  (status) => willHitWalls(status) && status.goal,
  (status) => {
    offer?.remove();
    if (!willHitWalls(status)) return;
    const accept = () => jumpInUnboundedSpace(String(status.goal));
    offer = toast(say("wallsSpoilIt"), { lasting: true, offer: { label: say("withoutWalls"), accept } });
  },
);
