/** The turning view of a volume, in WebGL2. */
import { beforePaint, find } from "../dom.js";
import { lab, on, reducedMotion } from "../state.js";
import { FRAGMENT_SHADER, VERTEX_SHADER } from "./cube-shaders.js";
import { followCells, occupiedIn, resetWalls, walls } from "./cube-walls.js";
import { listenForGestures, sliding } from "./gestures.js";
import { channels, hasColours, pixelTable } from "./palette.js";

/** @import {Picture} from "../types.js" */

const HOME = { azimuth: 0.66, elevation: 0.42, zoom: 0 };
const RADIANS_PER_MILLISECOND = 0.00022;
const MOST_PIXELS = 3e6;
const SLOW_FRAME = 45;

const canvas = find("#cubes canvas", HTMLCanvasElement);
const turning = find("#turning", HTMLInputElement);
const cut = find("#cut", HTMLInputElement);
const cutAxis = find("#cut-axis", HTMLSelectElement);
const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
const orbit = { ...HOME };
const repaint = beforePaint(paint);

let program = gl && prepared(gl);
/** @type {Picture | null} */
let uploaded = null;
/** The share of the full resolution at which this machine keeps up. A view at rest gets all of it. */
let quality = 1;
/** The share of a large volume, from its middle, that the pattern has reached; 0 if empty. The view draws back as it grows. */
let reach = 0;
let paintedAt = 0;
let resting = 0;

export const hasWebGL = Boolean(gl);

/** @param {number} right @param {number} down */
export function turnCubes(right, down) {
  turning.checked = false;
  orbit.azimuth -= right / 150;
  orbit.elevation = Math.max(-1.55, Math.min(orbit.elevation + down / 150, 1.55));
  repaint();
}

/** @param {number} doublings */
export function zoomCubes(doublings) {
  orbit.zoom = Math.max(-1, Math.min(orbit.zoom + doublings, 4));
  repaint();
}

export function homeCubes() {
  Object.assign(orbit, HOME);
  uploaded = null;
  resetWalls();
  repaint();
}

/** @param {WebGL2RenderingContext} gl */
function prepared(gl) {
  const made = gl.createProgram();
  for (const [kind, source] of /** @type {const} */ ([
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(made, shader);
  }
  gl.linkProgram(made);
  gl.useProgram(made);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  [gl.TEXTURE_3D, gl.TEXTURE_2D].forEach((target, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, gl.createTexture());
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  });
  gl.uniform1i(gl.getUniformLocation(made, "palette"), 1);
  return made;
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

/** @param {number} share Of the full resolution. */
export function drawCubes(share) {
  const picture = lab.frame?.picture;
  if (!gl || !program || picture?.size.length !== 3 || !canvas.clientWidth) return;
  const full = Math.min(
    Math.max(devicePixelRatio, 1.5),
    Math.sqrt(MOST_PIXELS / canvas.clientWidth / canvas.clientHeight),
  );
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.ceil((side * full * Math.ceil(8 * share)) / 8),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const [across, down, deep] = picture.size;
  const occupied = occupiedIn(picture);
  const [start, end] = occupied ?? [picture.size, picture.size];
  if (picture !== uploaded) {
    gl.activeTexture(gl.TEXTURE0);
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8UI, across, down, deep, 0, gl.RED_INTEGER, gl.UNSIGNED_BYTE, picture.values);
    if (String(uploaded?.size) !== String(picture.size)) reach = 0;
    uploaded = picture;
    reach = occupied ? Math.min(1, Math.max(reach, reachOf(occupied, picture))) : 0;
  }
  gl.activeTexture(gl.TEXTURE1);
  const palette = pixelTable(false).slice();
  if (!hasColours()) palette.set(channels("cube"), 4); // the light theme's cells are too dark to show any shading
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 256, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, palette);
  const at = (/** @type {string} */ name) => program && gl.getUniformLocation(program, name);
  const hidden = picture.size.map((side, axis) =>
    Math.max(start[axis], axis === Number(cutAxis.value) ? Math.round(cut.valueAsNumber * (side - 1)) : 0),
  );
  const [low, high] = walls();
  const side = Math.max(...high.map((at, axis) => at - low[axis]));
  gl.uniform3fv(at("low"), low);
  gl.uniform3fv(at("high"), high);
  gl.uniform3fv(at("cut"), hidden);
  gl.uniform3fv(at("end"), end);
  gl.uniformMatrix3fv(at("turn"), false, axes());
  gl.uniform1f(at("focus"), (3.85 * 2 ** orbit.zoom) / (reach || 1));
  gl.uniform1f(at("inset"), side <= 8 ? 0.17 : side <= 32 ? 0.05 : 0);
  gl.uniform2f(at("screen"), width, height);
  gl.uniform3fv(
    at("lineColour"),
    channels("faint").map((value) => value / 255),
  );
  const wall = channels(hasColours() ? "board" : "faint").map((value) => value / 255);
  gl.uniform4fv(at("wallColour"), [...wall, hasColours() ? 0.75 : 0.1]);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

/** @param {number[][]} occupied @param {Picture} picture */
function reachOf(occupied, { size, level }) {
  if (level || Math.max(...size) <= 32 || lab.status?.world.size.includes(null)) return 1;
  return 0.14 + 1.6 * Math.max(...occupied.flatMap((end) => end.map((at, axis) => Math.abs(at / size[axis] - 0.5))));
}

/** Right, down and ahead. With no turn, one looks at sheet A. */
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
canvas.hidden = !gl;
find("#cubes p").hidden = hasWebGL;
for (const control of [turning, cut, cutAxis]) control.addEventListener("input", repaint);
canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
canvas.addEventListener("webglcontextrestored", () => {
  [program, uploaded] = [gl && prepared(gl), null];
  repaint();
});
listenForGestures(canvas, { begin: (pixel) => sliding(pixel, turnCubes), zoom: zoomCubes });
on(["frame", "look"], repaint); // a pause brings a frame too, and with it the full resolution
on(["opened"], () => {
  cut.value = "0";
  homeCubes();
});
new ResizeObserver(repaint).observe(canvas);
