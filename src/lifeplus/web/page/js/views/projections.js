/** A volume seen straight from the front, the side and the top. Nearer cells are brighter. */
import { beforePaint, find, freshContext } from "../dom.js";
import { lab, on } from "../state.js";
import { listenForGestures } from "./gestures.js";
import { imageOf, paintChip, paintGrid, paintSelectedRectangle } from "./painting.js";
import { colour, fieldColour, hasColours } from "./palette.js";
import { boxAround, clickOrDrag, isSelected, moving, pickAt, selecting, selects } from "./selecting.js";
import { cellsOfBlock, offsetBetween, selectedBlocks } from "./volume-selection.js";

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

/**
 * Returns the side of a block in pixels, and the projection's top left corner.
 * @param {HTMLCanvasElement} canvas @param {[number, boolean][]} look @param {Picture} picture
 */
function layoutOf(canvas, [[across]], picture) {
  const room = Math.min(canvas.clientWidth - 4 * MAT, canvas.clientHeight - MARGIN - 2 * MAT);
  const size = Math.max(room, 1) / Math.max(...picture.size);
  return { size, corner: [(canvas.clientWidth - picture.size[across] * size) / 2, MARGIN] };
}

/** @param {HTMLCanvasElement} canvas @param {[number, boolean][]} look @param {Picture} picture */
function paintLook(canvas, look, picture) {
  const { width, height, states, depths } = projected(picture, look);
  const { size, corner } = layoutOf(canvas, look, picture);
  const [left, top] = corner;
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
  const pixelOf = (/** @type {number[]} */ place) =>
    corner.map((at, way) => {
      const [axis, backwards] = look[way];
      return at + size * (backwards ? picture.size[axis] - place[axis] : place[axis]);
    });
  for (const [low, high] of selectedBlocks(picture)) paintSelectedRectangle(pen, pixelOf(low), pixelOf(high));
}

/**
 * Begins a drag that selects or moves along the projection's two axes. Along the third, a new box is as deep as the
 * old one, or else as the picture. So two drags on different projections make any box.
 * @param {HTMLCanvasElement} canvas @param {[number, boolean][]} look @param {Picture} picture @param {number[]} pixel
 */
function beginSelecting(canvas, look, picture, pixel) {
  const [{ size, corner }, [ahead]] = [layoutOf(canvas, look, picture), look[2]];
  /** @param {number[]} to @param {number} depth How many blocks lie in front. */
  const placeAt = (to, depth = 0) => {
    const [steps, place] = [
      [...to.map((at, way) => Math.floor((at - corner[way]) / size)), depth],
      [0, 0, 0],
    ];
    look.forEach(([axis, backwards], way) => {
      const step = Math.max(0, Math.min(steps[way], picture.size[axis] - 1));
      place[axis] = backwards ? picture.size[axis] - 1 - step : step;
    });
    return place;
  };
  const sight = Array.from({ length: picture.size[ahead] }, (_, depth) => placeAt(pixel, depth));
  const [first, last] = boxAround(sight.flatMap((place) => cellsOfBlock(place, picture)));
  // The first drag leaves a band across the other projections. A drag within that band narrows it.
  const isBand = selectedBlocks(picture).some(([low, high]) =>
    look.some(([axis]) => axis !== ahead && high[axis] - low[axis] === picture.size[axis]),
  );
  if (isSelected(first, last) && (lab.status?.isFloating || !isBand))
    return moving((to) => offsetBetween(sight[0], placeAt(to), picture));
  const old = lab.status?.selection;
  const ends = old ? [old.min, old.max].map((end) => BigInt(end[ahead])) : [first[ahead], last[ahead]];
  const box = selecting((to) =>
    [pixel, to]
      .flatMap((end) => cellsOfBlock(placeAt(end), picture))
      .map((cell, k) => cell.map((at, axis) => (axis === ahead ? ends[k % 2] : at))),
  );
  const hit = sight.find(([x, y, z]) => picture.values[(z * picture.size[1] + y) * picture.size[0] + x]);
  return clickOrDrag(pixel, () => pickAt(hit ? cellsOfBlock(hit, picture)[0] : null, size / 2 ** picture.level), box);
}

for (const [name, look] of Object.entries(LOOKS)) {
  const canvas = find(`[data-look=${name}] canvas`, HTMLCanvasElement);
  const repaint = beforePaint(() => {
    const picture = lab.frame?.picture;
    if (canvas.clientWidth && picture?.size.length === 3) paintLook(canvas, look, picture);
  });
  listenForGestures(canvas, {
    begin(pixel, event) {
      const picture = lab.frame?.picture;
      return picture?.size.length === 3 && selects(event) ? beginSelecting(canvas, look, picture, pixel) : null;
    },
  });
  on(["frame", "sketch", "look"], repaint);
  new ResizeObserver(repaint).observe(canvas);
}
