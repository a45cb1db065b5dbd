/** What the keyboard's cursor does with each tool. A selection or a shape takes one press at each of two corners. */
import { lab, on, watch } from "../state.js";
import { select } from "./selecting.js";
import { drawsShapes, dropShape, finishShape, stretchShape } from "./shapes.js";
import { clickCell, stateAt } from "./stroke.js";

/** The first corner, until the second is marked. @type {bigint[] | null} */
let anchor = null;

/** Forgets the first corner, and any shape that is not yet drawn. */
export function dropMark() {
  anchor = null;
  dropShape();
}

/** The selection exists from the first corner on, so other keys can act on it at once. @param {bigint[]} cell */
export function cursorMovedTo(cell) {
  if (anchor && drawsShapes()) stretchShape(anchor, cell);
  else if (anchor) select([anchor, cell]);
}

/** @param {bigint[]} cell */
export function cursorPressedAt(cell) {
  if (anchor) {
    finishShape();
    anchor = null;
  } else if (drawsShapes() || (lab.tool === "select" && !lab.status?.game)) {
    anchor = cell;
    cursorMovedTo(cell);
  } else {
    clickCell(cell, stateAt(cell));
  }
}

on(["opened"], dropMark);
on(["edited"], () => drawsShapes() || dropMark());
watch(() => lab.tool, dropMark);
watch(
  ({ selection }) => Boolean(selection),
  ({ selection }) => selection || drawsShapes() || dropMark(),
);
