/** Each drawing keeps its own viewpoint, with its speed: in its save, and for when Undo or Redo returns to it. */
import { takeView } from "./net/autosave.js";
import { storeAutosave } from "./net/connection.js";
import { lab, on, settings, watch } from "./state.js";
import { takeViewpoint, viewpoint } from "./viewpoint.js";

/** By the server's number for the drawing. Each connection gives its own numbers. @type {Map<unknown, unknown>} */
const viewpoints = new Map();

/** Call this once the first drawing has its viewpoint. */
export function keepViewpoints() {
  let shown = lab.status?.drawing;
  on(["saving"], () => {
    if (lab.online && shown === lab.status?.drawing) viewpoints.set(shown, viewpoint());
    takeView(viewpoint());
  });
  on(["status"], () => {
    if (!lab.online) viewpoints.clear();
    if (shown === lab.status?.drawing) return;
    shown = lab.status?.drawing;
    takeViewpoint(viewpoints.get(shown));
  });
  watch(
    () => settings,
    () => storeAutosave(),
  );
}
