/** `<lifeplus-player>`. The element shows its children, such as a picture, until it is first seen, opened or called. */
import { en } from "../../page/js/words/en.js";
import { ru } from "../../page/js/words/ru.js";
import { Engine } from "./engine/stepping.js";

/** @import {PatternData, WorldData} from "./types.js" */
/** @typedef {typeof import("../../page/js/host.js")} Host */
/** @typedef {typeof import("./main.js")} Main */
/** @typedef {ReturnType<Main["start"]>} Player */

const VERSION = 1;
/** @type {Record<string, string>} */
const ATTRIBUTES = { language: "lang", theme: "theme" };
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

/** @type {{markup: string, sheet: CSSStyleSheet, load: (host: Host) => Main}} */
let parts;

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function inflated(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Adds what an earlier release did not write. One notebook may hold elements of both. @param {WorldData} data */
function upgraded(data) {
  data.world.skew ??= data.world.neighbourhood === "H" ? 0.5 : 0;
  return data;
}

/** Returns the theme of JupyterLab or of a page that it exported. Elsewhere it returns an empty string. */
function themeOfNotebook() {
  const isLight = document.body?.dataset.jpThemeLight;
  return isLight ? (isLight === "true" ? "light" : "dark") : "";
}

class LifeplusPlayer extends HTMLElement {
  static observedAttributes = Object.values(ATTRIBUTES);

  #root = this.attachShadow({ mode: "open" });
  /** @type {PatternData | undefined} */
  #pattern;
  /** @type {Player | undefined} */
  #player;
  /** @type {Promise<Player> | undefined} */
  #starting;
  #isInSight = false;
  /** The callbacks that wait for the element to come into sight. @type {((now: number) => void)[]} */
  #waitingForSight = [];
  #restyle = () => this.#player?.applyLook();
  #sight = new IntersectionObserver((entries) => this.#onSight(entries[entries.length - 1].isIntersecting));
  #notebook = new MutationObserver(this.#restyle);

  get generation() {
    return this.#player?.present().generation ?? this.#data.generation;
  }

  get population() {
    return this.#player?.present().cells.population ?? this.#data.population;
  }

  /**
   * Pauses, and steps forwards or back. Returns a promise that resolves when that generation is reached. A short jump
   * is finished before this returns.
   */
  step(generations = 1) {
    if (!Number.isInteger(generations)) throw new RangeError(`step takes a whole number, not ${generations}`);
    return this.#send("step", { by: generations });
  }

  play() {
    return this.#send("play");
  }

  pause() {
    return this.#send("pause");
  }

  /** Resolves to the board as RLE, or as RLE3 in 3D. */
  async rle() {
    return (this.#player ?? (await this.#start())).rle();
  }

  /** @param {string} type @param {Record<string, unknown>} [fields] */
  async #send(type, fields) {
    const starting = this.#start();
    await (this.#player ?? (await starting)).send(type, fields);
  }

  get #data() {
    this.#pattern ??= /** @type {PatternData} */ (JSON.parse(this.dataset.pattern ?? ""));
    return this.#pattern;
  }

  get #words() {
    const wanted = this.lang || navigator.languages.find((tag) => /^(en|ru)\b/.test(tag));
    return wanted?.startsWith("ru") ? ru : en;
  }

  connectedCallback() {
    if (!this.#root.firstChild) this.#build();
    this.#sight.observe(this.#find(".player"));
    darkSystem.addEventListener("change", this.#restyle);
    if (document.body) this.#notebook.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
    if (this.hasAttribute("alone") && !this.hasAttribute("folded")) this.#startUnasked();
  }

  disconnectedCallback() {
    this.#sight.disconnect();
    this.#notebook.disconnect();
    darkSystem.removeEventListener("change", this.#restyle);
    this.#isInSight = false;
  }

  attributeChangedCallback() {
    this.#restyle();
  }

  /** @param {string} selector */
  #find(selector) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(selector));
  }

  #build() {
    this.#root.adoptedStyleSheets = [parts.sheet];
    const player = '<div class="player" tabindex="0"></div>';
    if (!this.hasAttribute("folded")) {
      this.#root.innerHTML = `<slot></slot>${player}`;
      return;
    }
    this.#root.innerHTML = `<button id="unfold" type="button"><slot></slot></button><dialog id="unfolded">${player}</dialog>`;
    const [button, dialog] = [this.#find("#unfold"), /** @type {HTMLDialogElement} */ (this.#find("#unfolded"))];
    button.title = this.#words.play;
    button.onclick = () => {
      dialog.showModal();
      this.#startUnasked()?.then((player) => player?.focus());
    };
    dialog.onclick = ({ target }) => void (target === dialog && dialog.close());
  }

  /** @param {boolean} isInSight */
  #onSight(isInSight) {
    this.#isInSight = isInSight;
    if (!isInSight) return;
    this.#startUnasked();
    for (const callback of this.#waitingForSight.splice(0)) requestAnimationFrame(callback);
  }

  /** Starts the player with no caller to report to. A failure is only shown on the screen. */
  #startUnasked() {
    return this.#start().catch(() => undefined);
  }

  /** Starts the player once. Unless the rule must be decompressed, `#player` is set before this returns. */
  #start() {
    this.#starting ??= this.#load().catch((error) => {
      this.#find(".player").textContent = `${this.#words.cannotStart} ${error}`;
      this.#find(".player").classList.add("failed");
      throw error;
    });
    return this.#starting;
  }

  async #load() {
    if (this.#data.version !== VERSION) throw new Error("it was written by another version of lifeplus");
    const holder = this.dataset.worldId ? document.getElementById(this.dataset.worldId) : this;
    const world = upgraded(JSON.parse(holder?.dataset.world ?? ""));
    const program = Uint8Array.from(atob(world.program), (letter) => letter.charCodeAt(0));
    const engine = new Engine(world, world.isDeflated ? await inflated(program) : program);
    const frame = this.#find(".player");
    frame.innerHTML = parts.markup;
    frame.tabIndex = -1; // before it started, the frame took the focus so that Tab would scroll to it
    this.#find("#fold").onclick = () => frame.closest("dialog")?.close();
    // The wheel scrolls the page, until the player is clicked.
    const isChosen = () => frame.matches(":focus-within") || this.hasAttribute("alone");
    frame.addEventListener("wheel", (event) => event.ctrlKey || isChosen() || event.stopPropagation(), true);
    // A page's own shortcuts would take the keys that press buttons and fill in dialogs.
    this.#root.addEventListener("keydown", (event) => {
      const { ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
      if (!ctrlKey && !metaKey) event.stopPropagation();
    });
    const player = parts.load(this.#host(frame)).start(engine, this.#data);
    this.#player = player;
    if (this.hasAttribute("alone")) player.focus();
    if (this.hasAttribute("autoplay")) player.autoplay();
    return player;
  }

  /** @param {HTMLElement} frame @returns {Host} */
  #host(frame) {
    return {
      root: this.#root,
      frame,
      icons: "#icon-",
      preference: (name, value) => {
        if (value) this.setAttribute(ATTRIBUTES[name], value);
        return this.getAttribute(ATTRIBUTES[name]) ?? (name === "theme" ? themeOfNotebook() : "");
      },
      nextFrame: (callback) =>
        void (this.#isInSight ? requestAnimationFrame(callback) : this.#waitingForSight.push(callback)),
    };
  }
}

/** @param {string} markup @param {string} style @param {(host: Host) => Main} load Runs the modules of one player. */
export function define(markup, style, load) {
  parts = { markup, sheet: new CSSStyleSheet(), load };
  parts.sheet.replaceSync(style);
  customElements.define("lifeplus-player", LifeplusPlayer);
}
