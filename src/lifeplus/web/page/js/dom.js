/** Finding and making elements. Text is only ever set as text. */
import { icons, nextFrame, root } from "./host.js";

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function find(selector, kind) {
  const found = root.querySelector(selector);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks ${selector}`);
  return /** @type {T} */ (found);
}

/** @param {string} selector @returns {HTMLElement[]} */
export function findAll(selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} name */
export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", icons + name);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

/** @param {string} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
  return make("button", { type: "button", title: label, ariaLabel: label, onclick }, icon(name));
}

/** @param {string} colour The name of a colour in the style sheet. */
export function chip(colour) {
  const element = make("i", { className: "chip" });
  element.style.background = `var(--${colour})`;
  return element;
}

/**
 * Returns the rows of a definition list. Facts with no value are left out.
 * @param {[string, Node | string | null | undefined][]} facts
 */
export function definitions(facts) {
  return facts.flatMap(([term, value]) => (value ? [make("dt", {}, term), make("dd", {}, value)] : []));
}

/**
 * Returns a function that schedules `work` for the next paint. Several calls before then run it once.
 * @param {(now: number) => void} work
 */
export function beforePaint(work) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    nextFrame((now) => {
      due = false;
      work(now);
    });
  };
}

/**
 * Clears a canvas, gives it one pixel for each pixel of the screen, and returns its context.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.imageSmoothingEnabled = false;
  return pen;
}

/**
 * Whether the element is a text field, which keeps its keys and pastes to itself.
 * @param {EventTarget | null} target
 */
export function takesText(target) {
  return target instanceof Element && target.matches("textarea, input:not([type=range], [type=checkbox])");
}

/**
 * Returns the pointer's position, in pixels from the element's top left corner.
 * @param {MouseEvent} event
 * @param {Element} element
 */
export function pointerIn(event, element) {
  const { left, top } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {string} preview @param {string} title @param {string[]} lines @param {() => void} onclick */
export function card(preview, title, lines, onclick) {
  const picture = preview ? [make("img", { loading: "lazy", alt: "", src: `previews/${preview}.png` })] : [];
  const words = make(
    "span",
    {},
    make("strong", {}, title),
    ...lines.filter(Boolean).map((line) => make("small", {}, line)),
  );
  return make("li", { className: "card" }, make("button", { type: "button", onclick }, ...picture, words));
}

/** Has the browser download the content as a file. @param {BlobPart} content @param {string} name */
export function offerFile(content, name) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Returns an address for a picture. The caller must revoke it after use. @param {string} base64 A PNG or a GIF. */
export function pictureUrl(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: base64.startsWith(btoa("GIF")) ? "image/gif" : "image/png" }));
}
