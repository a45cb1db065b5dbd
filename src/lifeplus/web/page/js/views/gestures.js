/** Turning a canvas's pointer events into drags, pinches and turns of the wheel. */
import { pointerIn } from "../dom.js";

/**
 * @typedef {{move: (pixel: number[]) => void, end?: () => void, cancel?: () => void}} Drag If a second finger
 *   interrupts a drag, `cancel` is called. A drag that has no `cancel` just ends.
 */

const PIXELS_PER_DOUBLING = 300;
const TOUCH_SLOP = 6;

/**
 * A finger's drag begins only once it moves or lifts, since it may turn out to be the first of a pinch.
 * @param {HTMLElement} element
 * @param {object} handlers
 * @param {(pixel: number[], event: PointerEvent) => Drag | null} handlers.begin
 * @param {(doublings: number, pixel: number[], slide: number[]) => void} [handlers.zoom]
 * @param {(pixel: number[] | null) => void} [handlers.hover]
 */
export function listenForGestures(element, { begin, zoom, hover }) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {Drag | null} */
  let drag = null;
  /** @type {PointerEvent | null} */
  let undecided = null;

  function decide() {
    if (undecided) drag = begin(pointerIn(undecided, element), undecided);
    undecided = null;
  }

  /** @param {boolean} isInterrupted */
  function endDrag(isInterrupted) {
    (isInterrupted ? (drag?.cancel ?? drag?.end) : drag?.end)?.();
    drag = undecided = null;
  }

  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointerIn(event, element));
    endDrag(true);
    undecided = pointers.size === 1 ? event : null;
    if (event.pointerType !== "touch") decide();
  });
  element.addEventListener("pointermove", (event) => {
    const [before, pixel] = [pointers.get(event.pointerId), pointerIn(event, element)];
    hover?.(pixel);
    if (!before) return;
    pointers.set(event.pointerId, pixel);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const [was, is] = [before, pixel].map(([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1])));
      const middle = pixel.map((at, axis) => (at + other[axis]) / 2);
      return zoom?.(Math.log2(is / was), middle, [(pixel[0] - before[0]) / 2, (pixel[1] - before[1]) / 2]);
    }
    if (undecided && Math.hypot(event.clientX - undecided.clientX, event.clientY - undecided.clientY) > TOUCH_SLOP)
      decide();
    drag?.move(pixel);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(type, (event) => {
      pointers.delete(event.pointerId);
      if (type === "pointerup") decide();
      endDrag(type === "pointercancel");
    });
  }
  element.addEventListener("pointerleave", () => hover?.(null));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 40 : event.ctrlKey && Math.abs(event.deltaY) < 50 ? 4 : 1);
    zoom?.(-pixels / PIXELS_PER_DOUBLING, pointerIn(event, element), [0, 0]);
  });
}

/**
 * Returns a drag that reports each move as a distance from the last.
 * @param {number[]} start
 * @param {(right: number, down: number) => void} moved
 * @returns {Drag}
 */
export function sliding(start, moved) {
  let last = start;
  return {
    move(pixel) {
      moved(pixel[0] - last[0], pixel[1] - last[1]);
      last = pixel;
    },
  };
}
