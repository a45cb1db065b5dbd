/**
 * Running long work in short slices of time, so that the tab stays responsive. All players on a page share the time.
 */

/** @import {Work} from "./types.js" */

const MILLISECONDS_A_FRAME = 11;
const MILLISECONDS_A_TASK = 30;

/** How many players asked for time in this frame, and in the one before. */
let [askers, earlierAskers, frameTime] = [0, 1, -1];

/** Returns the milliseconds that one player may use in this frame. @param {number} now The frame's time. */
export function shareOfFrame(now) {
  if (now !== frameTime) [askers, earlierAskers, frameTime] = [0, Math.max(1, askers), now];
  return MILLISECONDS_A_FRAME / Math.max(earlierAskers, ++askers);
}

/**
 * Runs the work until it ends or the time is up. Returns the generator's last result.
 * @template T
 * @param {Work<T>} work
 * @param {number} milliseconds
 */
export function runSlice(work, milliseconds = MILLISECONDS_A_TASK) {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    const result = work.next();
    if (result.done || performance.now() >= deadline) return result;
  }
}

/**
 * Resolves in the browser's next task. Unlike a timer or a frame, this is not slowed in a hidden tab.
 * @returns {Promise<unknown>}
 */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((onmessage) => {
    port1.onmessage = onmessage;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

/** Runs the work slice by slice, and resolves to its result. @template T @param {Work<T>} work */
export async function runInSlices(work) {
  for (;;) {
    const result = runSlice(work);
    if (result.done) return result.value;
    await nextTask();
  }
}

/** Runs short work without a pause, and returns its result. @template T @param {Work<T>} work */
export function runAtOnce(work) {
  return /** @type {T} */ (runSlice(work, Infinity).value);
}
