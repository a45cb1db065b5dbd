/** Choosing which views of a volume are shown. */
import { find, findAll } from "../dom.js";
import { say } from "../preferences.js";
import { adjust, isSolid, lab, on, settings, watch } from "../state.js";
import { beyondView } from "./beyond-view.js";
import { hasWebGL } from "./cube-painter.js";
import { drawCubes, homeCubes, turnCubes, zoomCubes } from "./cubes.js";
import { colour } from "./palette.js";
import "./projections.js";
import { nudge } from "./selecting.js";
import { sheetControls } from "./sheets.js";

export const VOLUME_VIEWS = ["cubes", "projections", "sheets", "diagonal"];

let isWithoutWebGL = false;

const showsCubes = () => settings.volumeView === "cubes" || settings.volumeView === "projections";

/** What the keys that 2D and 3D share do in the 3D views. */
export const volumeControls = {
  /** @param {number} doublings */
  zoom: (doublings) => (showsCubes() ? zoomCubes(doublings / 2) : sheetControls.zoom(doublings / 2)),
  fit() {
    beyondView.leave();
    homeCubes();
    sheetControls.fit();
  },
  /** @param {number[]} direction */
  arrow([right, down]) {
    if (nudge([right, down])) return;
    if (showsCubes()) turnCubes(20 * right, 20 * down);
    else sheetControls.arrow([right, down]);
  },
  /** @param {number[]} direction */
  moveCursor(direction) {
    if (find("#sheets").hidden) adjust({ volumeView: "sheets" });
    sheetControls.moveCursor(direction);
  },
  pressCursor: sheetControls.pressCursor,
};

/** Returns a PNG of the volume as the screen shows it. @returns {Promise<Blob>} */
export function pictureOfVolume() {
  const whole = find("#volume").getBoundingClientRect();
  const scale = Math.max(devicePixelRatio, 1.5);
  const picture = new OffscreenCanvas(scale * whole.width, scale * whole.height);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (picture.getContext("2d"));
  pen.setTransform(scale, 0, 0, scale, -scale * whole.left, -scale * whole.top);
  Object.assign(pen, { fillStyle: colour("field"), font: "14px system-ui, sans-serif", textAlign: "center" });
  pen.fillRect(whole.left, whole.top, whole.width, whole.height);
  pen.fillStyle = colour("faint");
  drawCubes(1);
  for (const figure of findAll("#volume figure:not([hidden])")) {
    const { left, top, width, height } = figure.getBoundingClientRect();
    pen.drawImage(/** @type {HTMLCanvasElement} */ (figure.querySelector("canvas")), left, top, width, height);
    pen.fillText(figure.querySelector("figcaption")?.textContent ?? "", left + width / 2, top + 16);
  }
  return picture.convertToBlob();
}

watch(
  ({ world }) => [settings.volumeView, world.named, world.size],
  ({ world }) => {
    if (!isSolid()) return;
    if (!hasWebGL() && !isWithoutWebGL) {
      [isWithoutWebGL, settings.volumeView] = [true, "sheets"];
      [find("#cubes canvas").hidden, find("#cubes p").hidden] = [true, false];
    }
    const view = settings.volumeView;
    const small = world.named && Math.max(...world.size.map(Number)) <= 8;
    find("#volume").dataset.view = view;
    for (const figure of findAll("[data-look]")) figure.hidden = view !== "projections";
    find("#cubes").hidden = !showsCubes();
    find("#sheets").hidden = view === "projections" || (view === "cubes" && !small);
    find("#cut-control").hidden = find("#turning-control").hidden = !(showsCubes() && hasWebGL());
  },
);
on(["frame", "look"], () => {
  const level = isSolid() && lab.frame?.picture?.level;
  find("#reduced").textContent = level ? say("reduced", { n: 2 ** level }) : "";
});
