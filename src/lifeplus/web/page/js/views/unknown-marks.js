/** Painting the cells that are marked as unknown, in the 2D view and on the sheets of a volume. */
import { lab } from "../state.js";
import { camera } from "./camera.js";
import { overlay } from "./flat.js";
import { setType } from "./painting.js";
import { colour, contrastColour } from "./palette.js";
import { sheetPainters } from "./sheets.js";
import { unknownCells } from "./stroke.js";

/** @import {Squares} from "./explanation-marks.js" */
/** @import {Pen} from "./painting.js" */

const LEAST_CELL_WITH_SIGN = 9;

/** @param {Pen} pen @param {Squares} squares */
function paint(pen, { cornerOf, size, isRound }) {
  const corners = [...unknownCells()].map((cell) => cornerOf(cell.split(",").map(BigInt))).filter((at) => !!at);
  const [gap, side] = size < LEAST_CELL_WITH_SIGN ? [0, Math.max(size, 1)] : [1, size - 1];
  pen.beginPath();
  for (const [x, y] of corners) pen.roundRect(x + gap, y + gap, side, side, isRound ? side / 2 : 0);
  pen.fillStyle = `${colour("unknown")}${gap ? "66" : "aa"}`;
  pen.fill();
  if (!gap) return;
  setType(pen, 0.7 * size, 600);
  pen.fillStyle = `${contrastColour()}b0`;
  for (const [x, y] of corners) pen.fillText("?", x + 0.5 * size + 0.5, y + 0.56 * size);
}

overlay.painters.unshift((pen) =>
  paint(pen, { cornerOf: camera.squareOf.bind(camera), size: camera.cellPixels, isRound: camera.showsHexagons }),
);
sheetPainters.unshift((pen, cornerOf, size) => {
  const picture = lab.frame?.picture;
  if (!picture || picture.level) return;
  const isShown = (/** @type {bigint[]} */ cell) =>
    cell.every((at, axis) => at >= picture.corner[axis] && at - picture.corner[axis] < picture.size[axis]);
  paint(pen, { cornerOf: (cell) => (isShown(cell) ? cornerOf(cell) : undefined), size });
});
