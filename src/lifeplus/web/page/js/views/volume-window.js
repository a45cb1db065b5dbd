/** The movable window through which a large volume is seen and drawn in. Without one, all of the volume is shown. */
import { find, make } from "../dom.js";
import { toast } from "../messages.js";
import { keepTold } from "../net/connection.js";
import { coordinatesIn } from "../numbers.js";
import { figure, say } from "../preferences.js";
import { announce, isSolid, lab, on, watch } from "../state.js";
import { beyondView } from "./beyond-view.js";

/** @import {Picture} from "../types.js" */

const LEAST_LEVEL = 3;
const MOST_LEVEL = 4000;
const DRAWING_LEVEL = 5;
const LEVELS_IN_A_PICTURE = 7;
const LEVELS_PER_CLICK = 4;
const LARGEST_WITHOUT_WINDOW = 32;
const SLIDE_UNITS = 2n ** 20n;

const sides = find("#window-side", HTMLSelectElement);
const place = find("#window-centre", HTMLInputElement);

/**
 * The window is a cube of side 2^level. It is null while the whole volume is shown.
 * @type {{centre: bigint[], level: number} | null}
 */
let cube = null;
/**
 * The level that the window is on its way to, once a finer picture has come.
 * @type {{level: number, after: Picture} | null}
 */
let descent = null;
/** The cell to which the window was sent. Near a wall that is not its centre. @type {bigint[] | null} */
let aim = null;
/** How far drags have moved the window beyond whole cells, in units of 1 / SLIDE_UNITS cells. */
let slidPast = [0n, 0n, 0n];

/** Returns the cell at a place, which is counted in blocks. @param {Picture} picture @param {number[]} block */
const cellAt = ({ corner, level }, block) =>
  block.map((at, axis) => corner[axis] + ((BigInt(Math.round(2 * at)) << BigInt(level)) >> 1n));
/** @param {Picture} picture */
const centreOf = (picture) =>
  cube?.centre ??
  cellAt(
    picture,
    picture.size.map((side) => Math.floor(side / 2)),
  );
/** Returns the least level of a window that holds the picture. @param {Picture} picture */
const levelOf = ({ size, level }) => level + Math.ceil(Math.log2(Math.max(...size)));
const solidPicture = () => (lab.frame?.picture?.size.length === 3 ? lab.frame.picture : null);

/** Returns the least level of a window that holds the board, or along unbounded axes the cells. */
function wholeLevel() {
  const { world, bounds } = lab.status ?? {};
  const extent = (/** @type {number} */ axis) => (bounds ? BigInt(bounds.max[axis]) - BigInt(bounds.min[axis]) : 0n);
  const lasts = world?.size.map((side, axis) => (side ? BigInt(side) - 1n : extent(axis))) ?? [];
  return Math.max(...lasts.map((last) => last.toString(2).length));
}

/**
 * Moves the window, and keeps it on the board as far as possible.
 * @param {bigint[] | null} centre
 * @param {number} level
 */
function moveTo(centre, level = cube?.level ?? DRAWING_LEVEL) {
  const half = 1n << BigInt(level - 1);
  const onBoard = centre?.map((at, axis) => {
    const side = BigInt(lab.status?.world.size[axis] ?? 0);
    const [first, last] = [half - side / 2n, side - side / 2n - half];
    return !side ? at : first > last ? 0n : at < first ? first : at > last ? last : at;
  });
  descent = aim = null;
  cube = onBoard ? { centre: onBoard, level } : null;
  keepTold("view_volume", { centre: cube?.centre.map(String) ?? null, level });
  announce("status");
}

/** Moves the window to a cell, and has the views show that cell. @param {bigint[]} cell @param {number} [level] */
function aimAt(cell, level) {
  moveTo(cell, level);
  aim = cell;
  announce("aimed");
}

/**
 * Returns the first cell of the occupied block that is nearest to the aim, or else to the picture's middle. A window
 * that is centred there keeps the same blocks. If any block is near enough, returns the picture's middle.
 * @param {Picture} picture @param {number} nearEnough The distance that counts as near, as a share of the side.
 */
function nearestCells(picture, nearEnough = 0) {
  const [{ size, values }, found] = [picture, { distance: Number.POSITIVE_INFINITY, block: [0, 0, 0] }];
  const target = (descent && beyondView.aimIn(picture)) ?? size.map((side) => side / 2);
  for (let at = 0; at < values.length; at++) {
    if (!values[at]) continue;
    const block = [at % size[0], Math.floor(at / size[0]) % size[1], Math.floor(at / size[0] / size[1])];
    const distance = Math.max(...block.map((own, axis) => Math.abs(own + 0.5 - target[axis])));
    if (distance < Math.max(...size) * nearEnough) return centreOf(picture);
    if (distance < found.distance) Object.assign(found, { distance, block });
  }
  return Number.isFinite(found.distance) ? cellAt(picture, found.block) : centreOf(picture);
}

Object.assign(beyondView, {
  isWindow: () => cube !== null,
  /** @param {Picture} picture */
  aimIn: ({ corner, level }) => aim?.map((at, axis) => Number((at - corner[axis]) >> BigInt(level))) ?? null,
  narrow() {
    const picture = solidPicture();
    const level = picture ? levelOf(picture) : 0;
    const isCurrent = !cube || picture?.level === Math.max(0, cube.level - LEVELS_IN_A_PICTURE);
    if (!picture || !isCurrent || level <= (cube ? DRAWING_LEVEL : LEVELS_IN_A_PICTURE) || !(cube || picture.level))
      return false;
    aimAt(nearestCells(picture, 1 / 6), Math.min(level, cube?.level ?? level) - 1);
    return true;
  },
  widen() {
    if (!cube) return false;
    moveTo(cube.level + 1 < wholeLevel() ? cube.centre : null, cube.level + 1);
    return true;
  },
  leave: () => cube && moveTo(null),
  /** @param {number[]} block */
  enter(block) {
    const picture = solidPicture();
    if (!picture) return;
    const level = Math.max(picture.level + LEVELS_IN_A_PICTURE - LEVELS_PER_CLICK, DRAWING_LEVEL);
    aimAt(
      cellAt(
        picture,
        block.map((at) => at + 0.5),
      ),
      level,
    );
    const [[x, y, z], [width, height]] = [block, picture.size];
    // Only the finer picture says on which of the block's sheets its cells lie.
    if (picture.values[(z * height + y) * width + x]) descent = { level, after: picture };
  },
  /** @param {number[]} shares */
  slide(shares) {
    if (!cube) return;
    const { centre, level } = cube;
    const ways = shares.map(
      (share, axis) => slidPast[axis] + (BigInt(Math.round(share * Number(SLIDE_UNITS))) << BigInt(level)),
    );
    slidPast = ways.map((way) => way % SLIDE_UNITS);
    moveTo(centre.map((at, axis) => at + ways[axis] / SLIDE_UNITS));
  },
});

export function windowCentre() {
  return cube?.centre.map(String) ?? null;
}

/** Returns where a paste goes, or null in 2D. */
export function pasteCentreIn3D() {
  const picture = solidPicture();
  return picture ? centreOf(picture).map(String) : null;
}

export function windowToJSON() {
  return cube && { centre: windowCentre(), level: cube.level };
}

/** Restores a saved window. It is checked first, since a link may hold anything. @param {any} saved */
export function restoreWindow(saved) {
  const isCell =
    saved?.centre?.length === 3 &&
    saved.centre.every?.((/** @type {unknown} */ at) => /^-?\d{1,1200}$/.test(String(at)));
  const isLevel = Number.isInteger(saved?.level) && saved.level >= LEAST_LEVEL && saved.level <= MOST_LEVEL;
  if (isCell && isLevel && isSolid()) moveTo(saved.centre.map(BigInt), saved.level);
}

/**
 * Narrows the window onto the nearest cells. A coarse picture does not say where they lie in their block, so this goes
 * in stages, through windows that each hold all of the last picture's nearest block.
 * @param {Picture} picture @param {number} level
 */
function descend(picture, level) {
  const next = Math.max(level, picture.level + 1);
  aimAt(nearestCells(picture), next);
  if (picture.level && (next > level || level <= LEVELS_IN_A_PICTURE)) descent = { level, after: picture };
}

/** If the window shows no cells, moves it to them. If they do not fit in it, the whole volume is shown. */
function findCells() {
  const bounds = lab.status?.bounds;
  if (!cube || !bounds || solidPicture()?.values.some(Boolean)) return;
  const [min, max, side] = [bounds.min.map(BigInt), bounds.max.map(BigInt), 1n << BigInt(cube.level)];
  if (min.some((at, axis) => max[axis] - at >= side)) moveTo(null);
  else aimAt(min.map((at, axis) => (at + max[axis] + 1n) >> 1n));
}

sides.addEventListener("change", () => {
  const [picture, level] = [solidPicture(), Number(sides.value)];
  if (!level) moveTo(null);
  else if (picture && level < levelOf(picture) && (picture.level || !cube)) descend(picture, level);
  else moveTo(picture ? centreOf(picture) : [0n, 0n, 0n], level);
});
on(["frame"], () => {
  const picture = solidPicture();
  if (descent && picture && picture.level < descent.after.level) descend(picture, descent.level);
});
place.addEventListener("change", () => {
  const cell = coordinatesIn(place.value, 3);
  if (cell) aimAt(cell);
  else toast(say("threeCoordinates"), { error: true });
});
find("#window-moves").append(
  ...[..."xyz"].flatMap((name, axis) =>
    [-1, 1].map((sign) => {
      const onclick = () => beyondView.slide([0, 1, 2].map((k) => (k === axis ? sign / 2 : 0)));
      return make("button", { type: "button", onclick }, `${name}${sign < 0 ? "−" : "+"}`);
    }),
  ),
);
watch(
  ({ world }) => [world.size, isSolid() && wholeLevel(), windowToJSON()],
  ({ world }) => {
    const isLarge = world.size.some((side) => !side || Number(side) > LARGEST_WITHOUT_WINDOW);
    if (cube && !(isSolid() && isLarge)) return moveTo(null);
    find("#window-bar").hidden = !(isSolid() && isLarge);
    const top = Math.max(wholeLevel() - 1, world.size.includes(null) ? LEVELS_IN_A_PICTURE : 0);
    const levels = new Set(
      [...Array(Math.min(top, 30) + 1).keys(), cube?.level ?? 0].filter((level) => level >= LEAST_LEVEL),
    );
    const options = [...levels].map((level) => make("option", { value: String(level) }, figure(1n << BigInt(level))));
    sides.replaceChildren(make("option", { value: "" }, say("wholeVolume")), ...options);
    [sides.value, place.value] = [String(cube?.level ?? ""), cube?.centre.join(", ") ?? ""];
    find("#window-moves").hidden = !cube;
  },
);
on(["opened"], beyondView.leave);
on(["reset"], findCells);
