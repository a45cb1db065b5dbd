/** The 3D view that draws cells as cubes, and can be turned. */
import { beforePaint, find } from "../dom.js";
import { lab, on, reducedMotion } from "../state.js";
import { beyondView } from "./beyond-view.js";
import { imageOfCubes } from "./cube-painter.js";
import { paintSelectedCubes, selectAmongCubes } from "./cube-selection.js";
import { followCells, occupiedIn, resetWalls, walls } from "./cube-walls.js";
import { listenForGestures, sliding } from "./gestures.js";
import { channels, hasColours, pixelTable } from "./palette.js";
import { selects } from "./selecting.js";

/** @import {Picture} from "../types.js" */

const HOME = { azimuth: 0.66, elevation: 0.42, zoom: 0 };
const RADIANS_PER_MILLISECOND = 0.00022;
const MOST_PIXELS = 3e6;
const SLOW_FRAME = 45;

const canvas = find("#cubes canvas", HTMLCanvasElement);
const turning = find("#turning", HTMLInputElement);
const cut = find("#cut", HTMLInputElement);
const cutAxis = find("#cut-axis", HTMLSelectElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const orbit = { ...HOME };
const repaint = beforePaint(paint);

/** @type {Picture | null} */
let shown = null;
/** The share of the full resolution at which this computer keeps up. A view at rest gets the full resolution. */
let quality = 1;
/**
 * How far the pattern has spread from the middle of a large volume, as a share of it; 0 if it is empty. The view draws
 * back as this grows.
 */
let reach = 0;
/** @type {import("./cube-selection.js").Lens | null} */
let lens = null;
let paintedAt = 0;
let resting = 0;
/** Whether the window has been sent to a cell since the user last moved the cut. */
let mayMoveCut = false;

/** @param {number} right @param {number} down */
export function turnCubes(right, down) {
  turning.checked = false;
  orbit.azimuth -= right / 150;
  orbit.elevation = Math.max(-1.55, Math.min(orbit.elevation + down / 150, 1.55));
  repaint();
}

/** @param {number} doublings */
export function zoomCubes(doublings) {
  orbit.zoom += doublings;
  if (doublings > 0 && orbit.zoom > 0.5 && beyondView.narrow()) orbit.zoom -= 1;
  else if (doublings < 0 && orbit.zoom < -0.5 && beyondView.widen()) orbit.zoom += 1;
  orbit.zoom = Math.max(-1, Math.min(orbit.zoom, lab.frame?.picture?.level ? 1.5 : 4));
  repaint();
}

/** @param {number} right @param {number} down */
function slideCubes(right, down) {
  const [turn, pixels] = [axes(), 0.55 * 2 ** orbit.zoom * Math.min(canvas.clientWidth, canvas.clientHeight)];
  beyondView.slide([0, 1, 2].map((axis) => -(right * turn[axis] + down * turn[3 + axis]) / pixels));
}

export function homeCubes() {
  Object.assign(orbit, HOME);
  refit();
}

/** Forgets how far the cells have spread. */
function refit() {
  shown = null;
  resetWalls();
  repaint();
}

/** Draws the cut back, if it hides the cell to which the window was sent. */
function uncoverAim() {
  const [picture, axis] = [lab.frame?.picture, Number(cutAxis.value)];
  const aim = mayMoveCut && picture?.size.length === 3 && beyondView.aimIn(picture);
  if (!aim || aim[axis] < 0) return;
  const steps = Math.floor(aim[axis] / picture.size[axis] / Number(cut.step));
  cut.valueAsNumber = Math.min(cut.valueAsNumber, steps * Number(cut.step));
  repaint();
}

/** @param {number} now */
function paint(now) {
  if (!canvas.clientWidth) return;
  const elapsed = now - paintedAt;
  paintedAt = now;
  const turns = turning.checked && lab.frame?.picture?.size.length === 3;
  if (turns || elapsed < 4 * SLOW_FRAME)
    quality = Math.max(0.25, Math.min(quality * (elapsed > SLOW_FRAME ? 0.85 : 1.01), 1));
  if (turns) orbit.azimuth += RADIANS_PER_MILLISECOND * Math.min(elapsed, 100);
  const isSliding = followCells(elapsed);
  drawCubes(quality);
  clearTimeout(resting);
  if (turns || isSliding) repaint();
  else if (quality < 1 && !lab.status?.playing) resting = setTimeout(() => drawCubes(1), 400);
}

/** @param {number} share The share of the full resolution to draw at. */
export function drawCubes(share) {
  const picture = lab.frame?.picture;
  if (picture?.size.length !== 3 || !canvas.clientWidth) return;
  const full = Math.min(
    Math.max(devicePixelRatio, 1.5),
    Math.sqrt(MOST_PIXELS / canvas.clientWidth / canvas.clientHeight),
  );
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.ceil((side * full * Math.ceil(8 * share)) / 8),
  );
  const occupied = occupiedIn(picture);
  const [start, end] = occupied ?? [picture.size, picture.size];
  if (picture !== shown) {
    if (String(shown?.size) !== String(picture.size)) reach = 0;
    shown = picture;
    reach = occupied ? Math.min(1, Math.max(reach, reachOf(occupied, picture))) : 0;
  }
  const palette = pixelTable(false).slice();
  if (!hasColours()) palette.set(channels("cube"), 4); // the light theme's cells are too dark to show any shading
  const [low, high] = walls();
  const side = Math.max(...high.map((at, axis) => at - low[axis]));
  const shares = (/** @type {string} */ name) => channels(name).map((value) => value / 255);
  const firstShown = picture.size.map((side, axis) =>
    Math.max(start[axis], axis === Number(cutAxis.value) ? Math.round(cut.valueAsNumber * (side - 1)) : 0),
  );
  const focus = (3.65 * 2 ** orbit.zoom) / (reach || 1);
  const image = imageOfCubes(picture, palette, {
    low,
    high,
    cut: firstShown,
    end,
    turn: axes(),
    focus: [focus],
    inset: [side <= 8 ? 0.17 : side <= 32 ? 0.05 : 0],
    screen: [width, height],
    lineColour: shares("faint"),
    wallColour: hasColours() ? [...shares("board"), 0.75] : [...shares("faint"), 0.1],
  });
  if (!image) return;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.clearRect(0, 0, width, height);
  pen.drawImage(image, 0, 0);
  lens = {
    picture,
    low,
    high,
    cut: firstShown,
    turn: axes(),
    focus,
    screen: [canvas.clientWidth, canvas.clientHeight],
  };
  paintSelectedCubes(pen, lens);
}

/** @param {number[][]} occupied @param {Picture} picture */
function reachOf(occupied, { size, level }) {
  if (level || Math.max(...size) <= 32 || lab.status?.world.size.includes(null)) return 1;
  return 0.14 + 1.6 * Math.max(...occupied.flatMap((end) => end.map((at, axis) => Math.abs(at / size[axis] - 0.5))));
}

/** Returns the view's three axes: right, down and ahead. Before any turn, the view faces sheet A. */
function axes() {
  const [sin, cos, lift, level] = [
    Math.sin(orbit.azimuth),
    Math.cos(orbit.azimuth),
    Math.sin(orbit.elevation),
    Math.cos(orbit.elevation),
  ];
  return [cos, 0, sin, sin * lift, level, -cos * lift, -sin * level, lift, cos * level];
}

turning.checked = !reducedMotion;
for (const control of [turning, cut, cutAxis]) control.addEventListener("input", repaint);
listenForGestures(canvas, {
  begin(pixel, event) {
    if (event.button || event.shiftKey) return sliding(pixel, slideCubes);
    if (!lens || !selects(event)) return sliding(pixel, turnCubes);
    turning.checked = false;
    return selectAmongCubes(pen, lens, pixel, sliding(pixel, turnCubes));
  },
  zoom: zoomCubes,
});
cut.addEventListener("input", () => {
  mayMoveCut = false;
});
on(["aimed"], () => {
  mayMoveCut = true;
  uncoverAim();
});
on(["frame"], uncoverAim);
on(["reset"], refit);
on(["frame", "look"], repaint); // a pause brings a frame too, and with it the full resolution
on(["sketch"], () => lab.tool === "select" && repaint());
on(["opened"], () => {
  cut.value = "0";
  homeCubes();
});
new ResizeObserver(repaint).observe(canvas);
