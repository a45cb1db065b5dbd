/** The names of objects, on the board. */
import { send } from "../net/connection.js";
import { objectName } from "../panels/phrases.js";
import { say } from "../preferences.js";
import { lab, settings } from "../state.js";
import { camera } from "./camera.js";
import { overlay, repaint } from "./flat.js";
import { setType } from "./painting.js";
import { colour, contrastColour, fieldColour } from "./palette.js";

/** @import {Box} from "../types.js" */
/** @import {Pen} from "./painting.js" */

const REST_MILLISECONDS = 150;
const LEAST_CELL = 2;

/** @type {{generation: string, labels: {apgcode: string, box: Box, moves: boolean}[] | null} | undefined} */
let objects;
let askedAbout = "";
let asking = false;

/**
 * Asks the server for the objects in view. Only one request is sent at a time, so labels lag behind a running game but
 * never hold it up.
 */
async function refresh() {
  const wanted = JSON.stringify([camera.window(), lab.status?.generation, lab.status?.revision]);
  if (asking || wanted === askedAbout) return;
  [asking, askedAbout] = [true, wanted];
  objects = (await send("objects", {}, true)).answer;
  repaint();
  await new Promise((resume) => setTimeout(resume, REST_MILLISECONDS));
  asking = false;
  repaint();
}

/** @param {Pen} pen @param {string} text @param {number} x @param {number} y */
export function write(pen, text, x, y) {
  setType(pen, 12);
  Object.assign(pen, { strokeStyle: fieldColour(), lineWidth: 3, lineJoin: "round", fillStyle: contrastColour() });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** Outlines and names the objects. A name that would cover an earlier one is left out. @param {Pen} pen */
function paintObjects(pen) {
  if (!settings.labels) return;
  if (camera.cellPixels >= LEAST_CELL) refresh();
  if (camera.cellPixels < LEAST_CELL || objects?.labels === null)
    return write(pen, say("tooManyToLabel"), camera.width / 2, 70);
  /** @type {number[][]} */
  const written = [];
  for (const { apgcode, box, moves } of objects?.labels ?? []) {
    if (moves && objects?.generation !== lab.status?.generation) continue;
    const [low, high] = [box.min.map(BigInt), box.max.map((at) => BigInt(at) + 1n)];
    const [left, bottom] = camera.pixelOf([low[0], high[1]]); // the outer corners, also on a slanting grid
    const [right, top] = camera.pixelOf([high[0], low[1]]);
    const name = objectName(apgcode).slice(0, 24);
    const [x, y, reach] = [(left + right) / 2, bottom + 10, 3.3 * name.length];
    Object.assign(pen, { strokeStyle: `${colour("mark")}90`, lineWidth: 1 });
    pen.strokeRect(left - 2, top - 2, right - left + 4, bottom - top + 4);
    if (written.some(([otherX, otherY, other]) => Math.abs(x - otherX) < reach + other && Math.abs(y - otherY) < 12))
      continue;
    written.push([x, y, reach]);
    write(pen, name, x, y);
  }
}

overlay.painters.push(paintObjects);
