/** The names of a machine's inputs and outputs, on the board. A label moves aside for earlier ones, or is left out. */
import { camera } from "../../page/js/views/camera.js";
import { overlay } from "../../page/js/views/flat.js";
import { setType } from "../../page/js/views/painting.js";
import { colour } from "../../page/js/views/palette.js";

const HEIGHT = 22;

/** @param {Record<string, number[]>} labels */
export function showLabels(labels) {
  overlay.painters.push((pen) => {
    /** @type {number[][]} */
    const taken = [];
    for (const [text, cell] of Object.entries(labels)) {
      setType(pen, 13, 600);
      const [[x, y], width] = [camera.pixelOf(cell.map(BigInt)), pen.measureText(text).width + 14];
      const isFree = (/** @type {number} */ down) =>
        taken.every(([a, b, other]) => 2 * Math.abs(x - a) > width + other || Math.abs(down - b) > HEIGHT);
      const middle = [0, 1, -1, 2, -2].map((lines) => y + lines * (HEIGHT + 2)).find(isFree);
      if (middle === undefined) continue;
      taken.push([x, middle, width]);
      pen.beginPath();
      pen.roundRect(x - width / 2, middle - HEIGHT / 2, width, HEIGHT, HEIGHT / 2);
      Object.assign(pen, { fillStyle: colour("raised"), strokeStyle: colour("border"), lineWidth: 1 });
      pen.fill();
      pen.stroke();
      pen.fillStyle = colour("text");
      pen.fillText(text, x, middle);
    }
  });
}
