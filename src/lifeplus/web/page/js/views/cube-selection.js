/** Showing, picking and dragging the selection among the cubes. The perspective is that of `cube-shaders.js`. */
import { toast } from "../messages.js";
import { say } from "../preferences.js";
import { lab } from "../state.js";
import { paintSelected } from "./painting.js";
import { clickOrDrag, moving, pickAt } from "./selecting.js";
import { cellsOfBlock, offsetBetween, selectedBlocks } from "./volume-selection.js";

/** @import {Picture} from "../types.js" */
/** @import {Drag} from "./gestures.js" */
/** @import {Pen} from "./painting.js" */
/**
 * @typedef {object} Lens How the cubes were last drawn.
 * @property {Picture} picture
 * @property {number[]} low The least corner of the walls.
 * @property {number[]} high
 * @property {number[]} cut Blocks before this one are hidden.
 * @property {number[]} turn The directions right, down and ahead.
 * @property {number} focus
 * @property {number[]} screen The canvas's width and height in CSS pixels.
 */

const AXES = [0, 1, 2];
const RAY_STEP = 0.2;

/** Returns where the eye is, its distance from the middle, and the pixels across a unit that is one unit away. @param {Lens} lens */
function optics({ low, high, turn, focus, screen }) {
  const distance = 2 * Math.hypot(...high.map((at, axis) => at - low[axis]));
  const eye = AXES.map((axis) => (low[axis] + high[axis]) / 2 - distance * turn[6 + axis]);
  return { eye, distance, scale: (Math.min(...screen) * focus) / 2 };
}

/** @param {Lens} lens @param {number[]} point */
function pixelOf(lens, point) {
  const { eye, scale } = optics(lens);
  const [right, down, ahead] = AXES.map((way) =>
    AXES.reduce((sum, axis) => sum + (point[axis] - eye[axis]) * lens.turn[3 * way + axis], 0),
  );
  return [right, down].map((at, axis) => lens.screen[axis] / 2 + (scale * at) / ahead);
}

/** Returns the outline of each selected box, as its six faces. @param {Lens} lens */
function faces(lens) {
  return selectedBlocks(lens.picture).flatMap((ends) => {
    const corner = (/** @type {number} */ k) =>
      pixelOf(
        lens,
        AXES.map((axis) => ends[(k >> axis) & 1][axis]),
      );
    return AXES.flatMap((axis) => {
      const [own, a, b] = AXES.map((k) => 1 << ((axis + k) % 3));
      return [0, own].map((first) => {
        const face = new Path2D();
        for (const [x, y] of [0, a, a + b, b].map((k) => corner(first + k))) face.lineTo(x, y);
        face.closePath();
        return face;
      });
    });
  });
}

/** @param {Pen} pen @param {Lens} lens */
export function paintSelectedCubes(pen, lens) {
  pen.save();
  pen.scale(pen.canvas.width / lens.screen[0], pen.canvas.height / lens.screen[1]);
  pen.globalAlpha = 0.6;
  for (const face of faces(lens)) paintSelected(pen, face);
  pen.restore();
}

/** Returns the nearest block with cells that is drawn at a pixel. @param {Lens} lens @param {number[]} pixel */
function blockAt(lens, pixel) {
  const [{ eye, distance, scale }, { turn, cut, picture }] = [optics(lens), lens];
  const [right, down] = pixel.map((at, axis) => (at - lens.screen[axis] / 2) / scale);
  const ray = AXES.map((axis) => right * turn[axis] + down * turn[3 + axis] + turn[6 + axis]);
  for (let far = 0.7 * distance; far < 1.3 * distance; far += RAY_STEP) {
    const block = AXES.map((axis) => Math.floor(eye[axis] + far * ray[axis]));
    const isShown = block.every((at, axis) => at >= cut[axis] && at < picture.size[axis]);
    if (isShown && picture.values[block.reduceRight((index, at, axis) => index * picture.size[axis] + at)])
      return block;
  }
  return null;
}

/**
 * Returns a drag that moves the selection along the two axes that lie nearest to the plane of the screen.
 * @param {Lens} lens @param {number[]} start
 */
function movingAcrossScreen(lens, start) {
  const [{ distance, scale }, { turn }] = [optics(lens), lens];
  const [a, b] = [...AXES].sort((one, other) => Math.abs(turn[6 + one]) - Math.abs(turn[6 + other]));
  const determinant = turn[a] * turn[3 + b] - turn[b] * turn[3 + a];
  return moving((pixel) => {
    const [right, down] = pixel.map((at, axis) => ((at - start[axis]) * distance) / scale / determinant);
    const blocks = { [a]: right * turn[3 + b] - down * turn[b], [b]: down * turn[a] - right * turn[3 + a] };
    const to = AXES.map((axis) => Math.round(blocks[axis] ?? 0));
    return offsetBetween([0, 0, 0], to, lens.picture);
  });
}

/**
 * Begins a drag with the selecting tool. On the selection it moves that. Elsewhere it turns the view, and a click
 * picks up an object.
 * @param {Pen} pen @param {Lens} lens @param {number[]} pixel @param {Drag} turning
 */
export function selectAmongCubes(pen, lens, pixel, turning) {
  if (faces(lens).some((face) => pen.isPointInPath(face, pixel[0], pixel[1]))) return movingAcrossScreen(lens, pixel);
  const pick = () => {
    const [block, { distance, scale }] = [blockAt(lens, pixel), optics(lens)];
    if (!block && !lab.status?.selection) toast(say("selectingCubesHelp"));
    pickAt(block && cellsOfBlock(block, lens.picture)[0], scale / distance / 2 ** lens.picture.level);
  };
  return clickOrDrag(pixel, pick, turning);
}
