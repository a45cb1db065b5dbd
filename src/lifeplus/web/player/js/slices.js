/** Doing work in slices of time, which all the players of a page share, so that the tab goes on answering. */

/** @import {Work} from "./types.js" */

const MILLISECONDS_A_FRAME = 11;
const MILLISECONDS_A_TASK = 30;

/** How many players asked for time in this frame, and in the one before. */
let [askers, earlierAskers, frameTime] = [0, 1, -1];

/** A playing player's share of a frame. @param {number} now The frame's time. */
export function shareOfFrame(now) {
  if (now !== frameTime) [askers, earlierAskers, frameTime] = [0, Math.max(1, askers), now];
  return MILLISECONDS_A_FRAME / Math.max(earlierAskers, ++askers);
}

/** @template T @param {Work<T>} work @param {number} milliseconds */
export function slice(work, milliseconds = MILLISECONDS_A_TASK) {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    const result = work.next();
    if (result.done || performance.now() >= deadline) return result;
  }
}

/** Unlike a timer or a frame, it is not slowed in a tab that is hidden. @returns {Promise<unknown>} */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((onmessage) => {
    port1.onmessage = onmessage;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

/** @template T @param {Work<T>} work */
export async function finished(work) {
  for (;;) {
    const result = slice(work);
    if (result.done) return result.value;
    await nextTask();
  }
}

/** For work that is sure to be short. @template T @param {Work<T>} work */
export function atOnce(work) {
  return /** @type {T} */ (slice(work, Infinity).value);
}
