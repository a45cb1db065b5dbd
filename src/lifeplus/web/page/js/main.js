/** Starting the page: from this tab's autosave, a link, or the server's first pattern. */
import "./panels/far-jumps.js";
import "./panels/pattern.js";
import "./panels/plot.js";
import "./panels/record.js";
import "./panels/rule-browser.js";
import "./views/labels.js";
import "./views/machine-labels.js";
import "./views/unknown-marks.js";
import { actions } from "./actions.js";
import { wireControls } from "./controls.js";
import { startingFile } from "./documents.js";
import { guideActions, startGuide } from "./guide.js";
import { openLink } from "./import-export.js";
import { keepViewpoints } from "./kept-viewpoints.js";
import { toast } from "./messages.js";
import { ownSave, resumeFrom } from "./net/autosave.js";
import { connect, storeAutosave } from "./net/connection.js";
import { allSaves, leaveBehind } from "./net/database.js";
import { isLink } from "./net/links.js";
import { expectMachine } from "./panels/logic.js";
import { openSave } from "./panels/saves.js";
import { applyLook, say } from "./preferences.js";
import { announce, darkSystem, lab } from "./state.js";
import { takeViewpoint } from "./viewpoint.js";

/** Opens the link in the address bar, if there is one. The link is then removed, so that a reload keeps later edits. */
async function followLink() {
  const link = location.href;
  if (!isLink(link)) return false;
  history.replaceState(null, "", "/");
  await openLink(link);
  return true;
}

function leave() {
  storeAutosave(true);
  leaveBehind();
}

wireControls({ ...actions, ...guideActions });
darkSystem.addEventListener("change", applyLook);
applyLook();
announce("status");
const [library, saves] = await Promise.all([fetch("library.json").then((response) => response.json()), allSaves()]);
const [earlier] = saves;
const saved = (await ownSave()) ?? (await startingFile(saves));
lab.library = library;
announce("look");
if (saved) {
  resumeFrom(saved);
  lab.untouched = saved.untouched;
}
await connect();
if (!takeViewpoint(saved?.view)) announce("opened");
if (!saved?.view && lab.status?.machine) expectMachine();
addEventListener("hashchange", followLink);
keepViewpoints();
addEventListener("pagehide", leave);
document.addEventListener("visibilitychange", () => storeAutosave());
const cameByLink = await followLink();
await startGuide(cameByLink || Boolean(saved));
if (!cameByLink && !saved && earlier) {
  toast(say("earlierDrawing"), { offer: { label: say("restore"), accept: () => openSave(earlier) } });
}
document.body.dataset.ready = "";
