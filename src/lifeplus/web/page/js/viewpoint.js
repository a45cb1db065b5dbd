/** The camera and the settings, as autosaves and links hold them. A link may hold anything, so each part is checked. */
import { SPEEDS } from "./panels/transport.js";
import { adjust, settings } from "./state.js";
import { camera } from "./views/camera.js";
import { VOLUME_VIEWS } from "./views/volume.js";
import { restoreWindow, windowToJSON } from "./views/volume-window.js";

const MOST_SPEED = 1e9;

/** A machine's speed may lie between the slider's notches. @param {any} speed */
const isSpeed = (speed) => SPEEDS.includes(speed) || (Number.isInteger(speed) && speed >= 1 && speed <= MOST_SPEED);

export function viewpoint() {
  return { ...settings, camera: camera.toJSON(), window: windowToJSON() };
}

/** Restores a saved viewpoint. Returns whether that placed the camera. @param {any} saved */
export function takeViewpoint(saved) {
  if (!saved) return false;
  adjust({
    speed: isSpeed(saved.speed) ? saved.speed : settings.speed,
    volumeView: VOLUME_VIEWS.includes(saved.volumeView) ? saved.volumeView : settings.volumeView,
    pauseAtEnd: saved.pauseAtEnd !== false,
    follow: saved.follow === true,
    marks: saved.marks === true,
    changes: saved.changes === true,
    labels: saved.labels === true,
    level: [1, 2, 3].includes(saved.level) ? saved.level : 0,
    computerPlays: saved.computerPlays === "white" ? "white" : "black",
    previewing: saved.previewing === true,
  });
  restoreWindow(saved.window);
  try {
    camera.restore(saved.camera);
    return true;
  } catch {
    return false;
  }
}
