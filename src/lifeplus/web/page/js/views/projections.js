/** A volume seen straight from the front, the side and the top. Nearer cells are brighter. */
import { beforePaint, find, freshContext } from "../dom.js";
import { lab, on } from "../state.js";
import { imageOf, paintChip, paintGrid } from "./painting.js";
import { colour, fieldColour, hasColours } from "./palette.js";

/** @import {Picture} from "../types.js" */

/**
 * For each projection, the axes that point right, down and ahead, and whether each runs backwards.
 * @type {Record<string, [number, boolean][]>}
 */
const LOOKS = {
  front: [
    [0, false],
    [1, false],
    [2, false],
  ],
  side: [
    [2, false],
    [1, false],
    [0, true],
  ],
  top: [
    [0, false],
    [2, true],
    [1, false],
  ],
};
const MARGIN = 26;
const MAT = 5;
const LEAST_ROUND_CELL = 6;

/**
 * Returns the first state on each line of sight, and its depth from 0 to 1.
 * @param {Picture} picture
 * @param {[number, boolean][]} look
 */
function projected({ size, values }, look) {
  const strides = [1, size[0], size[0] * size[1]];
  const [width, height, depth] = look.map(([axis]) => size[axis]);
  const [right, down, ahead] = look.map(([axis, backwards]) => strides[axis] * (backwards ? -1 : 1));
  const start = look.reduce((at, [axis, backwards]) => at + (backwards ? (size[axis] - 1) * strides[axis] : 0), 0);
  const [states, depths] = [new Uint8Array(width * height), new Float32Array(width * height)];
  for (let pixel = 0; pixel < states.length; pixel++) {
    const first = start + (pixel % width) * right + Math.floor(pixel / width) * down;
    for (let step = 0; step < depth && !states[pixel]; step++) {
      states[pixel] = values[first + step * ahead];
      depths[pixel] = step / depth;
    }
  }
  return { width, height, states, depths };
}

/** @param {HTMLCanvasElement} canvas @param {[number, boolean][]} look @param {Picture} picture */
function paintLook(canvas, look, picture) {
  const { width, height, states, depths } = projected(picture, look);
  const room = Math.min(canvas.clientWidth - 4 * MAT, canvas.clientHeight - MARGIN - 2 * MAT);
  const size = Math.max(room, 1) / Math.max(...picture.size);
  const [left, top] = [(canvas.clientWidth - width * size) / 2, MARGIN];
  const opacities = depths.map((depth) => 1 - 0.6 * depth);
  const pen = freshContext(canvas);
  // Black cells are as dark as the dark page. A mat around them, and their round shape, tell them from holes.
  const mat = hasColours() ? MAT : 0;
  pen.fillStyle = hasColours() ? fieldColour() : `${colour("faint")}22`;
  pen.beginPath();
  pen.roundRect(left - mat, top - mat, width * size + 2 * mat, height * size + 2 * mat, mat);
  pen.fill();
  if (hasColours() && size >= LEAST_ROUND_CELL) {
    states.forEach((state, at) => {
      pen.globalAlpha = opacities[at];
      if (state) paintChip(pen, left + (at % width) * size, top + Math.floor(at / width) * size, size, state);
    });
    pen.globalAlpha = 1;
  } else {
    pen.drawImage(imageOf(states, width, false, opacities), left, top, width * size, height * size);
  }
  if (size >= 6) paintGrid(pen, [left, top], [width, height], size, 0.3);
}

for (const [name, look] of Object.entries(LOOKS)) {
  const canvas = find(`[data-look=${name}] canvas`, HTMLCanvasElement);
  const repaint = beforePaint(() => {
    const picture = lab.frame?.picture;
    if (canvas.clientWidth && picture?.size.length === 3) paintLook(canvas, look, picture);
  });
  on(["frame", "look"], repaint);
  new ResizeObserver(repaint).observe(canvas);
}
