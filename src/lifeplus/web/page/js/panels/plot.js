/** The population over the generations seen so far. */
import { beforePaint, find, freshContext } from "../dom.js";
import { figure } from "../preferences.js";
import { lab, on } from "../state.js";
import { setType } from "../views/painting.js";
import { colour } from "../views/palette.js";

const MOST_SAMPLES = 600;

const canvas = find("#plot", HTMLCanvasElement);
const repaint = beforePaint(paint);
/** The latest samples, with the oldest first. @type {{generation: bigint, population: bigint}[]} */
let samples = [];

function paint() {
  const pen = freshContext(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const top = samples.reduce((most, { population }) => (population > most ? population : most), 1n);
  Object.assign(pen, { fillStyle: `${colour("faint")}18`, strokeStyle: colour("accent"), lineWidth: 1.5 });
  pen.fillRect(0, 0, width, height);
  if (samples.length < 2) return;
  const first = samples[0].generation;
  const span = samples[samples.length - 1].generation - first;
  const share = (/** @type {bigint} */ part, /** @type {bigint} */ whole) => Number((part * 4096n) / whole) / 4096;
  pen.beginPath();
  for (const { generation, population } of samples) {
    pen.lineTo(width * share(generation - first, span), height - 1 - (height - 4) * share(population, top));
  }
  pen.stroke();
  pen.lineTo(width, height);
  pen.lineTo(0, height);
  pen.fillStyle = `${colour("accent")}28`;
  pen.fill();
  setType(pen, 11);
  Object.assign(pen, { textAlign: "left", strokeStyle: colour("page"), lineWidth: 3, lineJoin: "round" });
  pen.strokeText(figure(top, 9), 4, 8);
  pen.fillText(figure(top, 9), 4, 8);
}

on(["frame"], () => {
  if (!lab.frame) return;
  const { status } = lab.frame;
  const [generation, population] = [status.generation, status.populationWithoutMarks].map(BigInt);
  samples = [...samples.filter((old) => old.generation < generation).slice(-MOST_SAMPLES), { generation, population }];
  repaint();
});
on(["opened"], () => {
  samples = [];
});
on(["look"], repaint);
new ResizeObserver(repaint).observe(canvas);
