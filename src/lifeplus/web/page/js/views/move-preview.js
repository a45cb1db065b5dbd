/** What a move of the active game would do, shown before it is made. */
import { find } from "../dom.js";
import { send } from "../net/connection.js";
import { figure, say } from "../preferences.js";
import { announce, lab, settings, watch } from "../state.js";
import { paintCursor, paintNextChip } from "./painting.js";

/**
 * @typedef {{move: string, cell: number[], chips: number[][], white: number, black: number}} Preview Each chip is its
 *   coordinates, followed by its state.
 */

/** @type {(Preview & {revision?: number}) | null} */
let preview = null;

export function shownPreview() {
  return lab.status?.game && preview?.revision === lab.status.revision ? preview : null;
}

/** @param {unknown[]} cell */
export async function previewMove(cell) {
  const { answer, status } = await send("try_move", { cell: cell.map(String) });
  preview = answer ? { ...answer, revision: status?.revision } : null;
  announce("status");
  announce("sketch");
}

export function dismissPreview() {
  preview = null;
  announce("status");
  announce("sketch");
}

/** Whether a click there should only show the move. @param {bigint[]} cell */
export function needsPreview(cell) {
  return settings.previewing && lab.online && String(shownPreview()?.cell) !== String(cell);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {(cell: bigint[]) => number[] | undefined} pixelOf
 * @param {number} size
 */
export function paintPreview(pen, pixelOf, size) {
  const shown = shownPreview();
  if (!shown) return;
  for (const chip of shown.chips) {
    const pixel = pixelOf(chip.slice(0, -1).map(BigInt));
    if (pixel) paintNextChip(pen, pixel, size, chip[chip.length - 1]);
  }
  const pixel = pixelOf(shown.cell.map(BigInt));
  if (pixel) paintCursor(pen, pixel, size);
}

watch(
  () => shownPreview()?.move,
  () => {
    const shown = shownPreview();
    const figures = shown && {
      move: shown.move.replace("-", "−"),
      white: figure(shown.white),
      black: figure(shown.black),
    };
    Object.assign(find("#preview"), { hidden: !figures, textContent: figures ? say("wouldLeave", figures) : "" });
  },
);
