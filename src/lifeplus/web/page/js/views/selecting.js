/** Selecting a box and dragging it, in any view. The view says which cells are under the pointer. */
import { send } from "../net/connection.js";
import { announce, lab } from "../state.js";
import { newGesture } from "./stroke.js";

/** @import {Drag} from "./gestures.js" */

/** A pointer that moves fewer pixels than this makes a click. */
const CLICK_SLOP = 4;
/** A click picks up an object that is this many pixels away, since a finger cannot aim at a small cell. */
const PICKING_PIXELS = 10;
const MOST_PICKING_CELLS = 16;

/** Two opposite corners of the box that is being dragged out. @type {bigint[][] | null} */
let dragged = null;

/** Whether a press of the pointer selects. @param {PointerEvent} event */
export function selects({ button, shiftKey }) {
  return button === 0 && (lab.tool === "select" || shiftKey) && !lab.status?.game;
}

/** Returns the least and the greatest corner of the box that holds those cells. @param {bigint[][]} cells */
export function boxAround(cells) {
  const sorted = cells[0].map((_, axis) => cells.map((cell) => cell[axis]).sort((a, b) => Number(a - b)));
  return [0, cells.length - 1].map((end) => sorted.map((along) => along[end]));
}

/** Returns the boxes to paint as selected. There are several if the selection crosses the seams of a torus. */
export function selectedBoxes() {
  if (dragged) return [boxAround(dragged)];
  return (lab.status?.selectionParts ?? []).map(({ min, max }) => [min.map(BigInt), max.map(BigInt)]);
}

/** Whether any selected cell lies between those corners. @param {bigint[]} low */
export function isSelected(low, high = low) {
  return selectedBoxes().some(([min, max]) => min.every((at, axis) => at <= high[axis] && low[axis] <= max[axis]));
}

/** @param {bigint[][] | null} corners */
export function select(corners) {
  return send("select", { corners: corners?.map((corner) => corner.map(String)) ?? null });
}

/**
 * Picks up the object at a cell or near it. Where there is none, this drops the selection.
 * @param {bigint[] | null} cell
 * @param {number} cellPixels The size of a cell on the screen.
 */
export function pickAt(cell, cellPixels) {
  if (!cell) return select(null);
  const radius = Math.min(Math.floor(PICKING_PIXELS / cellPixels), MOST_PICKING_CELLS);
  return send("select_object", { cell: cell.map(String), radius });
}

/**
 * Returns a drag that calls `click` if the pointer is lifted where it was pressed, and otherwise acts as `drag`.
 * @param {number[]} start @param {() => unknown} click @param {Drag} drag @returns {Drag}
 */
export function clickOrDrag(start, click, drag) {
  let hasMoved = false;
  return {
    move(pixel) {
      hasMoved ||= Math.hypot(pixel[0] - start[0], pixel[1] - start[1]) >= CLICK_SLOP;
      if (hasMoved) drag.move(pixel);
    },
    end: () => void (hasMoved ? drag.end?.() : click()),
    cancel: () => drag.cancel?.(),
  };
}

/**
 * Drags out a box.
 * @param {(pixel: number[]) => bigint[][] | null} cellsTo Gives cells that the box must hold, or null to keep the box.
 * @returns {Drag}
 */
export function selecting(cellsTo) {
  const show = (/** @type {bigint[][] | null} */ cells) => {
    dragged = cells && boxAround(cells);
    announce("sketch");
  };
  return {
    move: (pixel) => show(cellsTo(pixel) ?? dragged),
    end: () => void select(dragged).then(() => show(null)),
    cancel: () => show(null),
  };
}

/**
 * Drags the selection. Only one move is sent at a time, so the moves of a large selection do not pile up.
 * @param {(pixel: number[]) => bigint[] | null} offsetAt Gives the whole way from where the drag began.
 * @returns {Drag}
 */
export function moving(offsetAt) {
  const gesture = newGesture();
  const nowhere = lab.status?.world.size.map(() => 0n) ?? [];
  let [sent, wanted, busy] = [nowhere, nowhere, false];
  return {
    async move(pixel) {
      wanted = offsetAt(pixel) ?? wanted;
      while (!busy && String(wanted) !== String(sent)) {
        const by = wanted.map((at, axis) => String(at - sent[axis]));
        [sent, busy] = [wanted, true];
        await send("move", { by, gesture });
        busy = false;
      }
    },
  };
}

/** Moves the selection for an arrow key, if the selecting tool is in use. Returns whether it did. @param {number[]} by */
export function nudge(by) {
  if (lab.tool !== "select" || !lab.status?.selection) return false;
  send("move", { by: lab.status.world.size.map((_, axis) => by[axis] ?? 0) });
  return true;
}
