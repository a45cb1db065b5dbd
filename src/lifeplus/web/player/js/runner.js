/** Advancing a timeline, either by playing at the chosen speed or by jumping to a generation as fast as possible. */
import { nextFrame } from "../../page/js/host.js";
import { settings } from "../../page/js/state.js";
import { nextTask, runSlice, shareOfFrame } from "./slices.js";
import { LAST_GENERATION } from "./timeline.js";

/** @import {Timeline} from "./timeline.js" */
/** @import {Work} from "./types.js" */

const LONGEST_FRAME = 100; // milliseconds; the game does not catch up after a longer gap
const MILLISECONDS_BETWEEN_PICTURES = 200;

export class Runner {
  isPlaying = false;
  /** The jump under way. @type {Promise<void> | null} */
  jump = null;
  goal = 0;
  /** The stepping under way, which may hold a half-finished generation. @type {Work<void> | null} */
  #work = null;
  /** The number of the present loop of playing or jumping. A loop ends when this number changes. */
  #loop = 0;

  /** @param {Timeline} timeline @param {() => void} changed @param {(error: unknown) => void} failed */
  constructor(timeline, changed, failed) {
    this.timeline = timeline;
    this.changed = changed;
    this.failed = failed;
  }

  stop() {
    [this.isPlaying, this.jump, this.#work] = [false, null, null];
    this.#loop++;
  }

  /** Call this before editing the timeline. It ends a jump, but playing goes on from the edited cells. */
  interrupt() {
    if (!this.isPlaying) this.stop();
    [this.#work, this.goal] = [null, this.timeline.generation];
  }

  /** @returns {Work<void>} */
  *#approach() {
    const { timeline } = this;
    while (timeline.generation !== this.goal) {
      const wasAlive = !timeline.isExtinct;
      yield* timeline.approach(this.goal);
      if (this.isPlaying && wasAlive && timeline.isExtinct) return this.stop();
    }
  }

  /** Steps for one slice of time, and returns whether there is more to do. @param {number} [milliseconds] */
  #workFor(milliseconds) {
    try {
      this.#work ??= this.#approach();
      if (runSlice(this.#work, milliseconds).done) this.#work = null;
    } catch (error) {
      this.stop();
      this.failed(error);
    }
    return this.#work !== null;
  }

  /** Jumps to a generation. The first slice of the work is done before this returns. @param {number} goal */
  goTo(goal) {
    if (!this.jump || goal <= this.timeline.generation) this.stop();
    this.goal = goal;
    if (!this.jump && this.#workFor()) this.jump = this.#finishJump(this.#loop);
    this.changed();
    return this.jump ?? Promise.resolve();
  }

  /** @param {number} loop */
  async #finishJump(loop) {
    let shownAt = performance.now();
    for (await nextTask(); loop === this.#loop && this.#workFor(); await nextTask()) {
      if (performance.now() - shownAt < MILLISECONDS_BETWEEN_PICTURES) continue;
      this.changed();
      shownAt = performance.now();
    }
    if (loop === this.#loop) this.stop();
    this.changed();
  }

  play() {
    this.stop();
    this.isPlaying = true;
    const loop = this.#loop;
    let [owed, before] = [0.5, 0]; // half a generation, so that uneven frames do not make uneven steps
    const onFrame = (/** @type {number} */ now) => {
      if (loop !== this.#loop) return;
      nextFrame(onFrame);
      const { generation, cells } = this.timeline.now;
      const speed = Number(settings.speed) || (cells.tiles.size ? 1e9 : 1e3);
      owed += (speed * Math.min(now - (before || now), LONGEST_FRAME)) / 1000;
      before = now;
      if (owed < 1 && !this.#work) return;
      this.goal = Math.min(generation + Math.max(1, Math.floor(owed)), LAST_GENERATION);
      owed %= 1;
      this.#workFor(shareOfFrame(now));
      if (generation === LAST_GENERATION) this.stop();
      if (!this.isPlaying || this.timeline.generation !== generation) this.changed();
    };
    nextFrame(onFrame);
  }
}
