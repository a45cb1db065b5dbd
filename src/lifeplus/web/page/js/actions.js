/** Everything that a button or a key does in the lab. An action's name is also the phrase that labels it. */

import { beginGame, boardActions, canBeginGame, editable } from "./board-actions.js";
import { find } from "./dom.js";
import { editingActions } from "./editing-actions.js";
import * as exchange from "./import-export.js";
import { ask, showReading, toast } from "./messages.js";
import { send } from "./net/connection.js";
import { coordinatesIn } from "./numbers.js";
import { findingActions } from "./panels/find.js";
import { identify } from "./panels/identity.js";
import { hint } from "./panels/opponent.js";
import { closePanelOnPhones, showTab, togglePanel } from "./panels/tabs.js";
import { language, say } from "./preferences.js";
import { adjust, isSolid, settings } from "./state.js";
import { explainingActions } from "./views/explanation.js";
import { goToCell, middleOfView } from "./views/flat-input.js";
import { windowCentre } from "./views/volume-window.js";

/** @import {Action} from "./board-actions.js" */

/** @param {string} where */
function closePanelAndBegin(where) {
  closePanelOnPhones();
  return beginGame(where);
}

async function askForPlace() {
  const answer = await ask(say("whichPlace"), "0, 0");
  if (answer === null) return;
  const cell = coordinatesIn(answer, 2);
  if (cell) goToCell(cell);
  else toast(say("badPlace"), { error: true });
}

async function showAbout() {
  const page = await (await fetch(`about.${language()}.html`)).text();
  showReading(...new DOMParser().parseFromString(page, "text/html").body.childNodes);
}

function search() {
  showTab("library");
  find("#search").focus();
}

/** @type {Record<string, Action>} */
export const actions = {
  ...boardActions,
  ...explainingActions,
  place: { run: askForPlace, icon: "place" },

  ...editingActions,
  copy: { run: exchange.copy, keys: ["Ctrl+C"], icon: "copy" },
  cut: {
    run: async () => (await exchange.copy()) && send("erase"),
    keys: ["Ctrl+X"],
    icon: "cut",
    enabled: (status) => status.selection,
  },
  paste: { run: exchange.paste, keys: ["Ctrl+V"], icon: "paste", enabled: editable },
  fill: {
    run: () =>
      send("fill", {
        density: isSolid() ? 0.2 : 0.4,
        seed: Date.now(),
        centre: isSolid() ? windowCentre() : middleOfView(),
      }),
    keys: ["N"],
    icon: "fill",
    enabled: editable,
  },

  identify: { run: identify, keys: ["Q"], icon: "identify", enabled: (status) => status.canIdentify },
  labelObjects: { run: () => adjust({ labels: !settings.labels }), keys: ["L"], pressed: () => settings.labels },

  ...findingActions(boardActions.back),

  gameInVolume: { run: () => closePanelAndBegin("volume") },
  gameOnChessboard: { run: () => closePanelAndBegin("chessboard") },
  gameHere: { run: () => closePanelAndBegin("here"), enabled: canBeginGame },
  hint: { run: hint, enabled: ({ game }) => game?.turn },

  open: { run: exchange.showOpenDialog, keys: ["Ctrl+O"], icon: "open" },
  save: { run: exchange.showSaveDialog, keys: ["Ctrl+S"], icon: "save" },
  link: { run: exchange.shareLink, icon: "link" },
  search: { run: search, keys: ["/"] },
  about: { run: showAbout, icon: "about" },
  panel: { run: togglePanel, icon: "panel", pressed: () => !find("#panel").hidden },
};
