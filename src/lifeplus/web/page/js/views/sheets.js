/** A volume's sheets, side by side or along the diagonal. Chips are placed and removed here. */
import { beforePaint, find, freshContext } from "../dom.js";
import { figure, say } from "../preferences.js";
import { lab, on, pointAt, settings } from "../state.js";
import { beyondView } from "./beyond-view.js";
import { cursorMovedTo, cursorPressedAt, dropMark } from "./cursor-marks.js";
import { listenForGestures, sliding } from "./gestures.js";
import { paintPreview } from "./move-preview.js";
import * as painting from "./painting.js";
import { colour, fieldColour, hasColours } from "./palette.js";
import { clickOrDrag, isSelected, moving, pickAt, selecting, selects } from "./selecting.js";
import { drawsShapes, shaping } from "./shapes.js";
import { alongDiagonal, sideBySide } from "./sheet-layout.js";
import { clickCell, pendingCells, stateAt } from "./stroke.js";
import { cellsOfBlock, offsetBetween, selectedBlocks } from "./volume-selection.js";

/** @import {Picture} from "../types.js" */
/** @import {Pen} from "./painting.js" */

const USUAL_SQUARE = 9;
const ZOOM_RANGE = [1, 96]; // pixels to a square
const PIXELS_PER_ARROW = 60;

const canvas = find("#sheets canvas", HTMLCanvasElement);
const firstSheet = find("#first-sheet", HTMLInputElement);
const repaint = beforePaint(paint);
/**
 * Functions that other modules add, to paint over the cells.
 * @type {((pen: Pen, cornerOf: (cell: bigint[]) => number[] | undefined, size: number) => void)[]}
 */
export const sheetPainters = [];

/** The size of a square, once the user has zoomed. As many sheets are shown as then fit. @type {number | null} */
let zoomed = null;
/** How far a sheet that is larger than the canvas has been slid from the middle, and how far it can be. */
let [slid, slack] = [
  [0, 0],
  [0, 0],
];
/**
 * The corner of each sheet on the canvas, by its number. When births at the walls are shown, sheets -1 and `depth` lie
 * beyond the walls.
 */
let shown = { size: 1, corners: /** @type {Map<number, number[]>} */ (new Map()) };
/** Where the keyboard draws, counted from the volume's corner. @type {number[] | null} */
let cursor = null;
/** @type {number[] | null} */
let hovered = null;
let centring = true;

function volume() {
  const picture = lab.frame?.picture;
  return picture?.size.length === 3 ? picture : null;
}

/** @param {Picture} picture */
function arrange(picture) {
  const [width, height, depth] = picture.size;
  const margin = settings.marks && lab.status?.world.named && lab.status.world.edge !== "wrap" ? 1 : 0;
  const layoutOf = (/** @type {number} */ count, /** @type {number | null} */ size = null) =>
    (settings.volumeView === "diagonal" ? alongDiagonal : sideBySide)(
      count,
      [width + 2 * margin, height + 2 * margin],
      [canvas.clientWidth, canvas.clientHeight],
      size,
    );
  const all = depth + 2 * margin;
  let count = Math.min(all, 64);
  while (count > 1 && layoutOf(count).size < (zoomed ?? USUAL_SQUARE)) count--;
  firstSheet.max = String(all - count);
  const middle = beyondView.aimIn(picture)?.[2] ?? Math.floor(all / 2);
  if (centring) firstSheet.value = String(middle - Math.floor(count / 2));
  find("#first-sheet-control").hidden = count === all;
  const { size, corners } = layoutOf(count, zoomed);
  slack = corners[0].map((at) => (count === 1 ? Math.max(0, 30 - at) : 0));
  slid = slid.map((at, axis) => Math.max(-slack[axis], Math.min(at, slack[axis])));
  const numbered = corners.map((corner, k) => [
    firstSheet.valueAsNumber + k - margin,
    corner.map((at, axis) => at + margin * size + Math.round(slid[axis])),
  ]);
  shown = { size, corners: new Map(/** @type {[number, number[]][]} */ (numbered)) };
  return margin * size;
}

function paint() {
  const picture = volume();
  if (!picture || !canvas.clientWidth) {
    find("#first-sheet-control").hidden = true;
    return;
  }
  const [gap, pen] = [arrange(picture), freshContext(canvas)];
  const values = picture.values.slice();
  for (const { cell, state } of picture.level ? [] : pendingCells()) {
    const [x, y, z] = placeOf(cell, picture);
    if ([x, y, z].some((at, axis) => at < 0 || at >= picture.size[axis])) continue;
    values[(z * picture.size[1] + y) * picture.size[0] + x] = state;
  }
  for (const [z, corner] of shown.corners) paintSheet(pen, { ...picture, values }, z, corner, gap);
  for (const [kind, cells] of Object.entries((gap && lab.frame?.births) || {})) {
    for (const pixel of cells.map((cell) => pixelOf(placeOf(cell.map(BigInt), picture)))) {
      if (pixel) painting.paintBirth(pen, pixel, shown.size, kind === "imaginary");
    }
  }
  for (const [low, high] of selectedBlocks(picture)) {
    for (let z = low[2]; z < high[2]; z++) {
      const [corner, opposite] = [low, high].map(([x, y]) => pixelOf([x, y, z]));
      if (corner && opposite) painting.paintSelectedRectangle(pen, corner, opposite);
    }
  }
  paintPreview(pen, (cell) => pixelOf(placeOf(cell, picture)), shown.size);
  for (const painter of sheetPainters) painter(pen, (cell) => pixelOf(placeOf(cell, picture)), shown.size);
  const pixel = cursor && pixelOf(cursor);
  if (pixel) painting.paintCursor(pen, pixel, shown.size);
}

/** @param {Pen} pen @param {Picture} picture @param {number} z @param {number[]} corner @param {number} gap */
function paintSheet(pen, { size: [width, height, depth], corner: origin, level, values }, z, [left, top], gap) {
  const { size } = shown;
  if (z < 0 || z >= depth) {
    painting.setType(pen, 13);
    const sheet = painting.fileName(Math.max(z - 1, 0)).toUpperCase();
    pen.fillText(say("beyond", { sheet }), left + (width * size) / 2, top - 0.8 * gap - 11);
    return painting.paintGrid(pen, [left, top], [width, height], size, hasColours() ? 0.4 : 0.15);
  }
  const named = Boolean(lab.status?.world.named);
  const states = values.subarray(z * width * height, (z + 1) * width * height);
  pen.fillStyle = hasColours() ? fieldColour() : `${colour("faint")}22`;
  pen.fillRect(left, top, width * size, height * size);
  if (named) painting.paintChequers(pen, [left, top], [width, height], size);
  if (painting.asChips(size, named)) {
    states.forEach((state, at) => {
      if (state) painting.paintChip(pen, left + (at % width) * size, top + Math.floor(at / width) * size, size, state);
    });
  } else {
    pen.drawImage(painting.imageOf(states, width), left, top, width * size, height * size);
  }
  if (size >= 6) painting.paintGrid(pen, [left, top], [width, height], size, 0.2);
  if (!named && !level) paintAxes(pen, [left, top], [width, height], origin);
  if (named && size >= USUAL_SQUARE) painting.paintCoordinates(pen, [left, top], [width, height], size, 0.8 * gap);
  painting.setType(pen, 14, 600);
  const title = named ? painting.fileName(z).toUpperCase() : `z = ${figure(origin[2] + (BigInt(z) << BigInt(level)))}`;
  pen.fillText(title, left + (width * size) / 2, top - 0.8 * gap - 11);
}

/**
 * Tints the column and the row through the origin, since the middle of a large sheet is hard to find by eye.
 * @param {Pen} pen @param {number[]} corner @param {number[]} squares @param {bigint[]} first The cell in the corner.
 */
function paintAxes(pen, [left, top], [width, height], first) {
  const [{ size }, [x, y]] = [shown, first.map((at) => -Number(at))];
  pen.fillStyle = `${colour("faint")}24`;
  if (x >= 0 && x < width) pen.fillRect(left + x * size, top, size, height * size);
  if (y >= 0 && y < height) pen.fillRect(left, top + y * size, width * size, size);
}

/** @param {bigint[]} cell @param {Picture} picture */
function placeOf(cell, picture) {
  return cell.map((at, axis) => Number(at - picture.corner[axis]));
}

/** @param {number[]} place */
function pixelOf([x, y, z]) {
  const corner = shown.corners.get(z);
  return corner && [corner[0] + x * shown.size, corner[1] + y * shown.size];
}

/** Returns where a pixel is on each sheet, however far beyond its edges. @param {number[] | null} pixel */
function placesAt(pixel, layout = shown) {
  return [...layout.corners].map(([z, corner]) => [
    ...corner.map((at, axis) => Math.floor(((pixel?.[axis] ?? Number.NaN) - at) / layout.size)),
    z,
  ]);
}

/** @param {number[] | null} pixel */
function placeAt(pixel, layout = shown, size = volume()?.size ?? []) {
  return placesAt(pixel, layout).find((place) => place.every((at, axis) => at >= 0 && at < size[axis])) ?? null;
}

/**
 * Returns a function that follows a drag from sheet to sheet. Between sheets it gives the nearest place on the last
 * one. It keeps to the present layout, which an edit may change.
 * @param {number[]} start @param {Picture} picture
 */
function tracking(start, { size }) {
  const layout = shown;
  let sheet = start[2];
  return (/** @type {number[]} */ pixel) => {
    sheet = placeAt(pixel, layout, size)?.[2] ?? sheet;
    const place = placesAt(pixel, layout).find(([, , z]) => z === sheet) ?? start;
    return place.map((at, axis) => Math.max(0, Math.min(at, size[axis] - 1)));
  };
}

/** @param {number[] | null} place */
function pickPlace(place) {
  const picture = volume();
  if (picture) pickAt(place && cellsOfBlock(place, picture)[0], shown.size / 2 ** picture.level);
}

/** Picks up the object at the keyboard's cursor, or else under the pointer. */
export function pickOnSheets() {
  pickPlace(cursor ?? hovered);
}

/** @param {number[]} pixel @param {number[]} start @param {Picture} picture */
function beginSelecting(pixel, start, picture) {
  const [placeOfDrag, [first, last]] = [tracking(start, picture), cellsOfBlock(start, picture)];
  if (isSelected(first, last)) return moving((to) => offsetBetween(start, placeOfDrag(to), picture));
  const box = selecting((to) => [first, last, ...cellsOfBlock(placeOfDrag(to), picture)]);
  return clickOrDrag(pixel, () => pickPlace(start), box);
}

/** Returns the cell at a place, or null if each square stands for a block of cells. @param {number[] | null} place */
function cellOf(place) {
  const picture = volume();
  return place && picture && !picture.level ? place.map((at, axis) => picture.corner[axis] + BigInt(at)) : null;
}

/** @param {number[] | null} place */
function showPlace(place) {
  const [cell, height] = [cellOf(place), volume()?.size[1] ?? 0];
  pointAt(cell);
  const numbers = cell?.map((at, axis) => `${"xyz"[axis]} ${figure(at)}`).join("  ") ?? "";
  find("#pointer").textContent = place && lab.status?.world.named ? painting.squareName(place, height) : numbers;
}

/** @param {number} right @param {number} down */
function slide(right, down) {
  slid = [slid[0] + right, slid[1] + down];
  repaint();
}

/** @param {number} count */
function turnSheets(count) {
  centring = false;
  firstSheet.valueAsNumber += count;
  repaint();
}

export const sheetControls = {
  /** @param {number} doublings @param {number[]} [pixel] The square under this pixel stays under it. */
  zoom(doublings, pixel) {
    const [before, middle] = [zoomed ?? shown.size, [canvas.clientWidth / 2, canvas.clientHeight / 2]];
    const after = Math.max(Math.min(ZOOM_RANGE[0], before), Math.min(before * 2 ** doublings, ZOOM_RANGE[1]));
    slid = slid.map((at, axis) => at + (at + middle[axis] - (pixel ?? middle)[axis]) * (after / before - 1));
    zoomed = after;
    repaint();
  },
  fit() {
    [zoomed, centring] = [null, true];
    repaint();
  },
  /** @param {number[]} direction */
  arrow([right, down]) {
    if (slack.some(Boolean)) slide(-right * PIXELS_PER_ARROW, -down * PIXELS_PER_ARROW);
    else turnSheets(right + down);
  },
  /** Moves the keyboard's cursor. Past the side of a sheet it goes on to the next sheet. @param {number[]} direction */
  moveCursor([right, down, ahead = 0]) {
    const [width, height, depth] = volume()?.size ?? [1, 1, 1];
    const [x, y, z] = cursor ?? [-right, height - 1 - down, Math.max(0, Math.min(...shown.corners.keys()))];
    const along = ((z + ahead) * width + x + right + width * depth) % (width * depth);
    cursor = [along % width, (y + down + height) % height, Math.floor(along / width)];
    if (!shown.corners.has(cursor[2])) turnSheets(cursor[2] - z);
    if (slack.some(Boolean))
      slid = [width, height].map((side, axis) => (side / 2 - Number(cursor?.[axis])) * shown.size);
    const cell = cellOf(cursor);
    if (cell) cursorMovedTo(cell);
    showPlace(cursor);
    repaint();
  },
  pressCursor() {
    const cell = cellOf(cursor);
    if (cell) cursorPressedAt(cell);
    else if (cursor) beyondView.enter(cursor);
    else sheetControls.moveCursor([0, 0]);
  },
};

listenForGestures(canvas, {
  begin(pixel, event) {
    showPlace(placeAt(pixel));
    if (event.button !== 0 || (lab.tool === "explain" && !volume()?.level)) return sliding(pixel, slide);
    const [picture, place, cell] = [volume(), placeAt(pixel), cellOf(placeAt(pixel))];
    cursor = null;
    dropMark();
    if (selects(event) && !place) pickPlace(null);
    if (picture && place && selects(event)) return beginSelecting(pixel, place, picture);
    if (picture && place && cell && drawsShapes()) {
      const placeOfDrag = tracking(place, picture);
      return shaping(cell, (to) => cellsOfBlock(placeOfDrag(to), picture)[0]);
    }
    if (place && !cell) beyondView.enter(place);
    const stroke = cell && clickCell(cell, stateAt(cell));
    if (!stroke) return null;
    const move = (/** @type {number[]} */ to) => {
      const next = cellOf(placeAt(to));
      if (next?.[2] === cell[2]) stroke.lineTo(next);
    };
    return { move, end: () => stroke.flush() };
  },
  zoom(doublings, pixel, [right, down]) {
    slide(right, down);
    sheetControls.zoom(doublings, pixel);
  },
  hover(pixel) {
    hovered = placeAt(pixel);
    showPlace(hovered);
  },
});
firstSheet.addEventListener("input", () => turnSheets(0));
on(["frame", "sketch", "look"], repaint);
on(["aimed"], () => {
  [centring, slid, cursor] = [true, [0, 0], null];
  repaint();
});
on(["opened"], () => {
  cursor = null;
  sheetControls.fit();
});
new ResizeObserver(repaint).observe(canvas);
