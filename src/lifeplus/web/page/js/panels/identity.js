/** Asking what the pattern is, and showing the answer. */
import { card, definitions, find, make } from "../dom.js";
import { send } from "../net/connection.js";
import { figure, language, say } from "../preferences.js";
import { adjust, isSolid, lab, on } from "../state.js";
import { camera } from "../views/camera.js";
import { objectName } from "./phrases.js";
import { statisticsShown } from "./statistics.js";
import { closePanelOnPhones, showTab } from "./tabs.js";

/** @import {Box} from "../types.js" */
/**
 * @typedef {object} Identity
 * @property {string} generation
 * @property {string} kind
 * @property {boolean} proved
 * @property {boolean} diesOut
 * @property {{generation: string, places: Record<string, Box>} | null} ash Where one object of each kind ends up.
 * @property {Role | null} purpose What the pattern does to a ship or signal that is part of it.
 * @property {Record<string, [string, string]> | null} synthesis For each language, what it makes and its salvos.
 * @property {string | null} speed
 * @property {string | null} apgcode
 * @property {string | null} name
 * @property {import("./statistics.js").Statistics | null} statistics
 * @property {string} period
 * @property {string} lifespan
 * @property {[string, number][]} objects
 * @property {[string, number][]} products
 *
 * @typedef {object} Role
 * @property {string} kind
 * @property {number[]} direction
 * @property {string} lane
 * @property {number} phase
 * @property {number} recovery
 * @property {number | null} angle
 * @property {number | null} repeat_time
 * @property {number | null} delay
 * @property {string | null} orientation
 */

/** Each new question replaces this object, so that a late answer to an old question is not shown. */
let analysis = blank();
let colliding = false;
/** The revision of the cells on the board. @type {number | undefined} */
let revision;

/** @returns {{identity?: Identity, tried?: {roles: Role[], complete: boolean}, waiting: string, revision?: number}} */
function blank() {
  return { waiting: "", revision: lab.status?.revision };
}

export async function identify() {
  const own = Object.assign(blank(), { waiting: "thinking" });
  analysis = own;
  showTab("pattern");
  renderInView();
  own.identity = (await send("identify")).answer;
  if (own === analysis) renderInView();
  if (own === analysis && own.identity?.proved && !isSolid()) {
    own.waiting = "firing";
    render();
    own.tried = (await send("roles", { ship: find("#ship", HTMLInputElement).value.trim() || null })).answer;
  }
  own.waiting = "";
  render();
}

/**
 * Returns an object's name. It is a button that goes to the object, if its place in the ash is known and the board
 * still has the pattern that was identified.
 * @param {string} code
 * @param {Identity["ash"]} ash
 */
function objectLink(code, ash) {
  const box = ash?.places[code];
  if (!box || analysis.revision !== lab.status?.revision) return objectName(code);
  const onclick = async () => {
    adjust({ follow: false });
    closePanelOnPhones();
    await send("go_to", { generation: ash.generation });
    camera.zoom = Math.min(camera.zoomToHold(box, 0.5), Math.log2(14));
    camera.centreOn(box);
    await send("select", { corners: [box.min, box.max] });
  };
  return make("button", { type: "button", title: say("showObject"), onclick }, objectName(code));
}

/** @param {Identity} identity */
function described(identity) {
  const { generation, kind, proved, diesOut, ash, speed, apgcode, period, lifespan, objects, products } = identity;
  const values = {
    period: figure(period),
    lifespan: figure(lifespan),
    speed: speed?.replace(/\S+al$/, (way) => say(way)),
  };
  const phrase = kind === "transient" && lifespan === "0" ? "alreadySettled" : `is-${kind}`;
  const end = BigInt(generation) + BigInt(lifespan);
  const notes = [say("asOf", { n: figure(generation) }), proved || kind === "unknown" ? "" : say("inferred")];
  const census = (/** @type {string} */ title, /** @type {[string, number][]} */ counts) => {
    const rows = definitions(counts.map(([code, count]) => [figure(count), objectLink(code, ash)]));
    return counts.length && counts[0][0] !== apgcode ? [make("h2", {}, say(title)), make("dl", {}, ...rows)] : [];
  };
  const title = apgcode && objectName(apgcode) !== apgcode ? objectName(apgcode) : identity.name;
  const names = [title, apgcode].filter(Boolean).join(" · ");
  return [
    make("p", {}, make("strong", {}, diesOut ? say("diesOut", { n: figure(end) }) : say(phrase, values))),
    make("small", {}, [names, notes.join(" ")].filter(Boolean).join(" · ")),
    ...census("products", products),
    ...census("objects", objects),
  ];
}

/** @param {Role} role */
function roleTitle({ kind, angle, orientation, delay, repeat_time: n }) {
  return say(kind, { angle, orientation, delay }) + (n ? say("repeatTime", { n }) : "");
}

/** @param {Role} role @param {number} number */
function roleCard(role, number) {
  const { kind, direction, lane, phase, recovery } = role;
  const [x, y] = direction;
  const arrow = "↖↑↗←·→↙↓↘"[4 + Math.sign(x) + 3 * Math.sign(y)];
  const details = say(kind === "conduit" ? "facing" : "lane", { arrow, lane, phase, recovery });
  return card("", roleTitle(role), [details], async () => {
    closePanelOnPhones();
    colliding = true;
    await send("collide", { role: number, play: true, settings: { speed: 15, follow: false } });
    colliding = false;
    render();
  });
}

function render() {
  const { identity, tried, waiting } = analysis;
  const remark = waiting || (tried && !tried.complete ? "rolesCutShort" : "");
  const synthesis = identity?.synthesis?.[language()];
  find("#cancel-analysis").hidden = !waiting;
  find("#identity").replaceChildren(
    ...(identity?.purpose ? [make("p", {}, make("strong", {}, `${roleTitle(identity.purpose)}.`))] : []),
    ...(synthesis ? [make("p", {}, make("strong", {}, synthesis[0]), ` ${synthesis[1]}`)] : []),
    ...(identity ? described(identity) : []),
    ...(identity?.statistics ? statisticsShown(identity.statistics) : []),
    make("ul", {}, ...(tried?.roles ?? []).map(roleCard)),
    make("small", {}, remark && say(remark)),
  );
}

/** Shows the analysis, and scrolls to it, since a long comment may lie above it. */
function renderInView() {
  render();
  find("#identifying").scrollIntoView({ block: "nearest" });
}

find("#cancel-analysis").addEventListener("click", () => send("cancel"));
on(["look"], render);
on(["status"], () => {
  const isStale = revision !== lab.status?.revision;
  revision = lab.status?.revision;
  if (!isStale || colliding || !(analysis.identity || analysis.waiting)) return;
  if (analysis.waiting) send("cancel");
  analysis = blank();
  render();
});
