/** Painting cells, chips, coordinates and highlights, for both the 2D view and the sheets of a volume. */
import { colour, contrastColour, fieldColour, hasColours, pixelTable, stateColour } from "./palette.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const LEAST_CHIP = 14;
const scratch = document.createElement("canvas");

/**
 * Returns an image with a pixel for each value. It lasts until the next call.
 * @param {Uint8Array} values @param {number} width @param {Float32Array} [opacities]
 */
export function imageOf(values, width, shaded = false, opacities = undefined) {
  const image = new ImageData(width, values.length / width);
  const [pixels, table] = [new Uint32Array(image.data.buffer), new Uint32Array(pixelTable(shaded).buffer)];
  for (let at = 0; at < values.length; at++) pixels[at] = table[values[at]];
  opacities?.forEach((opacity, at) => {
    image.data[4 * at + 3] *= opacity;
  });
  Object.assign(scratch, { width, height: image.height });
  scratch.getContext("2d")?.putImageData(image, 0, 0);
  return scratch;
}

/** Whether cells of that size are drawn as round chips. @param {number} size @param {boolean} named */
export function asChips(size, named) {
  return size >= LEAST_CHIP && (named || hasColours());
}

/**
 * Red and blue chips carry a ring and a dot, so that colour is not all that tells them apart.
 * @param {Pen} pen @param {number} x @param {number} y @param {number} size @param {number} state
 */
export function paintChip(pen, x, y, size, state) {
  const circle = (/** @type {number} */ radius) => {
    pen.beginPath();
    pen.arc(x + size / 2, y + size / 2, radius * size, 0, 2 * Math.PI);
  };
  circle(0.39);
  pen.fillStyle = stateColour(state);
  pen.fill();
  if (!hasColours() || state < 3) return;
  circle(state === 3 ? 0.2 : 0.06);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: size / (state === 3 ? 16 : 8) });
  pen.stroke();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} size */
function traceHexagon(pen, x, y, size) {
  pen.beginPath();
  for (let corner = 0; corner < 6; corner++) {
    const angle = (corner * Math.PI) / 3;
    pen.lineTo(x + size * (0.5 + 0.53 * Math.sin(angle)), y + size * (0.5 + 0.61 * Math.cos(angle)));
  }
  pen.closePath();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} size @param {number} state */
export function paintHexagon(pen, x, y, size, state) {
  traceHexagon(pen, x, y, size);
  pen.fillStyle = state ? stateColour(state) : `${contrastColour()}14`;
  pen.fill();
}

/**
 * Paints the lines between cells, each aligned to a pixel of the screen.
 * @param {Pen} pen @param {number[]} corner @param {number[]} counts @param {number} size @param {number} strength
 */
export function paintGrid(pen, [left, top], [across, down], size, strength) {
  const snapped = (/** @type {number} */ at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
  const thickness = Math.floor(Math.max(1, devicePixelRatio)) / devicePixelRatio;
  pen.beginPath();
  for (let x = 0; x <= across; x++) pen.rect(snapped(left + x * size), top, thickness, down * size);
  for (let y = 0; y <= down; y++) pen.rect(left, snapped(top + y * size), across * size, thickness);
  Object.assign(pen, { fillStyle: fieldColour(), globalAlpha: size < 10 || hasColours() ? 0 : 0.5 });
  pen.fill(); // this separates live cells from each other
  Object.assign(pen, { fillStyle: contrastColour(), globalAlpha: (hasColours() ? 1 : 0.6) * strength });
  pen.fill();
  pen.globalAlpha = 1;
}

/**
 * Darkens every other square, a1 among them.
 * @param {Pen} pen
 * @param {number[]} corner
 * @param {number[]} counts
 * @param {number} size
 */
export function paintChequers(pen, [left, top], [across, down], size) {
  pen.fillStyle = hasColours() ? "#00000018" : `${colour("faint")}1c`;
  for (let y = 0; y < down; y++) {
    for (let x = (down - 1 - y) % 2; x < across; x += 2) pen.fillRect(left + x * size, top + y * size, size, size);
  }
}

/**
 * Writes the files below the board and the ranks to its left, `gap` pixels away.
 * @param {Pen} pen @param {number[]} corner @param {number[]} counts @param {number} size @param {number} gap
 */
export function paintCoordinates(pen, [left, top], [across, down], size, gap) {
  setType(pen, Math.min(13, size));
  for (let x = 0; x < across; x++) pen.fillText(fileName(x), left + (x + 0.5) * size, top + down * size + gap + 10);
  for (let y = 0; y < down; y++) pen.fillText(String(down - y), left - gap - 10, top + (y + 0.5) * size);
}

/** @param {Pen} pen @param {number} pixels */
export function setType(pen, pixels, weight = 400) {
  const font = `${weight} ${pixels}px system-ui, sans-serif`;
  Object.assign(pen, { font, fillStyle: colour("faint"), textAlign: "center", textBaseline: "middle" });
}

/** @param {number} index */
export function fileName(index) {
  return String.fromCharCode(97 + index);
}

/**
 * Returns a square's chess name, such as `b2` or `Bb2`.
 * @param {number[]} place Counted from the board's corner.
 * @param {number} height
 */
export function squareName([x, y, z], height) {
  return `${z === undefined ? "" : fileName(z).toUpperCase()}${fileName(x)}${height - y}`;
}

/**
 * Paints a birth at a wall. An imaginary birth is a broken ring, and a reflected one is a whole ring round its chip.
 * @param {Pen} pen
 * @param {number[]} corner
 * @param {number} size
 * @param {boolean} imaginary
 */
export function paintBirth(pen, [x, y], size, imaginary) {
  pen.beginPath();
  pen.arc(x + size / 2, y + size / 2, size * (imaginary ? 0.3 : 0.44), 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: colour("mark"), lineWidth: Math.max(1.5, size / 16) });
  pen.setLineDash(imaginary ? [size / 8, size / 9] : []);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {Pen} pen @param {number[]} corner @param {number} size */
export function paintCursor(pen, [x, y], size, isHexagon = false) {
  Object.assign(pen, { strokeStyle: colour("mark"), lineWidth: 2 });
  if (!isHexagon) return pen.strokeRect(x - 1, y - 1, size + 2, size + 2);
  traceHexagon(pen, x - 1, y - 1, size + 2);
  pen.stroke();
}

/**
 * Paints a small chip over a square, to show what a previewed move would leave there.
 * @param {Pen} pen
 * @param {number[]} corner
 * @param {number} size
 * @param {number} state
 */
export function paintNextChip(pen, [x, y], size, state) {
  pen.beginPath();
  pen.arc(x + size / 2, y + size / 2, 0.17 * size, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: stateColour(state), strokeStyle: colour("mark"), lineWidth: Math.max(1, size / 24) });
  pen.fill();
  pen.stroke();
}

/** @param {Pen} pen @param {Path2D} path */
export function paintSelected(pen, path) {
  Object.assign(pen, { fillStyle: `${colour("mark")}22`, strokeStyle: colour("mark"), lineWidth: 1.5 });
  pen.fill(path);
  pen.stroke(path);
}

/** @param {Pen} pen @param {number[]} corner @param {number[]} opposite */
export function paintSelectedRectangle(pen, [left, top], [right, bottom]) {
  const path = new Path2D();
  path.rect(left, top, right - left, bottom - top);
  paintSelected(pen, path);
}
