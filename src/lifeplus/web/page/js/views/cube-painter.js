/** Drawing cubes in WebGL2. Browsers allow a page only a few contexts, so all its views of volumes share this one. */
import { BRICK_LEVEL, FRAGMENT_SHADER, VERTEX_SHADER } from "./cube-shaders.js";

/** @import {Picture} from "../types.js" */

const canvas = document.createElement("canvas");
/**
 * The context is made when it is first needed, and is null if the browser has no WebGL2.
 * @type {WebGL2RenderingContext | null | undefined}
 */
let gl;
/** @type {WebGLProgram | null} */
let program = null;
/** @type {Picture | null} */
let uploaded = null;

export function hasWebGL() {
  if (gl === undefined || gl?.isContextLost()) open();
  return Boolean(gl);
}

function open() {
  gl = canvas.getContext("webgl2", { antialias: false, depth: false });
  [program, uploaded] = [null, null];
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
  [gl.TEXTURE_3D, gl.TEXTURE_2D, gl.TEXTURE_3D].forEach((target, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, gl.createTexture());
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  });
  gl.uniform1i(gl.getUniformLocation(made, "palette"), 1);
  gl.uniform1i(gl.getUniformLocation(made, "bricks"), 2);
  return made;
}

/** @param {Picture} picture */
function occupiedBricks({ size: [across, down, deep], values }) {
  const size = [across, down, deep].map((side) => ((side - 1) >> BRICK_LEVEL) + 1);
  const bricks = new Uint8Array(size[0] * size[1] * size[2]);
  for (let z = 0, at = 0; z < deep; z++)
    for (let y = 0; y < down; y++) {
      const row = ((z >> BRICK_LEVEL) * size[1] + (y >> BRICK_LEVEL)) * size[0];
      for (let x = 0; x < across; x++) if (values[at++]) bricks[row + (x >> BRICK_LEVEL)] = 1;
    }
  return { size, values: bricks };
}

/** @param {WebGL2RenderingContext} gl @param {number} unit @param {Pick<Picture, "size" | "values">} volume */
function upload(gl, unit, { size: [across, down, deep], values }) {
  gl.activeTexture(unit);
  gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8UI, across, down, deep, 0, gl.RED_INTEGER, gl.UNSIGNED_BYTE, values);
}

/**
 * Draws the cubes. Returns an image that lasts until the next call, or null while there is no context.
 * @param {Picture} picture @param {Uint8ClampedArray} palette
 * @param {{screen: number[]} & Record<string, number[]>} uniforms The fragment shader's uniforms, by name.
 */
export function imageOfCubes(picture, palette, uniforms) {
  if (!hasWebGL() || !gl || gl.isContextLost()) return null;
  program ??= prepared(gl);
  const [width, height] = uniforms.screen;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  if (picture !== uploaded) {
    upload(gl, gl.TEXTURE0, picture);
    upload(gl, gl.TEXTURE2, occupiedBricks(picture));
    uploaded = picture;
  }
  gl.activeTexture(gl.TEXTURE1);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 256, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, palette);
  for (const [name, values] of Object.entries(uniforms)) {
    const place = gl.getUniformLocation(program, name);
    if (values.length === 9) gl.uniformMatrix3fv(place, false, values);
    else gl[`uniform${/** @type {1 | 2 | 3 | 4} */ (values.length)}fv`](place, values);
  }
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  return canvas;
}

canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
canvas.addEventListener("webglcontextrestored", open);
