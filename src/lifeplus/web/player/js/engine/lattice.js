/**
 * How a world is cut into tiles. Points here always have three coordinates, and a flat world has the one sheet z = 0.
 *
 * A tile's words are indexed [plane, column, z, y]. A column is 32 cells wide, and cell x of a row is bit x % 32.
 */

/** @import {WorldData} from "../types.js" */

export const AXES = [0, 1, 2];

/** A limit that the pattern has outgrown, or a request that cannot be met. Its message is a phrase of the lab's words. */
export class Refusal extends Error {
  /** @param {string} phrase @param {number} [n] */
  constructor(phrase, n = 0) {
    super(phrase);
    this.n = n;
  }
}

/** @param {unknown[]} coordinates Two or three. */
export function pointOf(coordinates) {
  return AXES.map((axis) => Number(coordinates[axis] ?? 0));
}

export class Lattice {
  /** The words of tiles that nobody holds any more. Fresh memory costs more than stepping does. @type {Int32Array[]} */
  spare = [];

  /** @param {WorldData} data */
  constructor({ world, sides, origin, planes, mostTiles, farthest }) {
    this.dimensions = world.size.length;
    this.sides = AXES.map((axis) => sides[axis] ?? 1);
    this.origin = pointOf(origin);
    /** How far a cell looks along each axis. */
    this.margins = AXES.map((axis) => Number(axis < this.dimensions));
    const sizes = AXES.map((axis) => (axis < this.dimensions ? Number(world.size[axis] ?? Infinity) : 1));
    /** The board's first and last cells, which are infinitely far along an unbounded axis. */
    this.first = sizes.map((side) => 0 - Math.floor(side / 2));
    this.last = sizes.map((side) => Math.floor((side - 1) / 2));
    this.planes = planes;
    this.columns = this.sides[0] / 32;
    this.columnWords = this.sides[1] * this.sides[2];
    this.planeWords = this.columns * this.columnWords;
    this.tileWords = planes * this.planeWords;
    this.keySteps = this.dimensions === 2 ? [1, 2 ** 26, 0] : [1, 2 ** 17, 2 ** 34];
    this.mostTiles = mostTiles;
    this.farthest = farthest;
  }

  /** A tile's worth, which may hold anything. */
  newWords() {
    return this.spare.pop() ?? new Int32Array(this.tileWords);
  }

  /** The number of the tile that holds a cell. @param {number[]} cell */
  keyOf([x, y, z]) {
    const { origin, sides, keySteps } = this;
    return (
      Math.floor((x - origin[0]) / sides[0]) +
      Math.floor((y - origin[1]) / sides[1]) * keySteps[1] +
      Math.floor((z - origin[2]) / sides[2]) * keySteps[2]
    );
  }

  /** Of the tile that holds a cell. @param {number[]} cell */
  cornerOf(cell) {
    const { origin, sides } = this;
    return cell.map((at, axis) => origin[axis] + Math.floor((at - origin[axis]) / sides[axis]) * sides[axis]);
  }

  /** In a tile's first plane, for a cell counted from its corner. @param {number} x @param {number} y @param {number} z */
  wordOf(x, y, z) {
    return (x >> 5) * this.columnWords + z * this.sides[1] + y;
  }

  /** @param {number[]} cell */
  isOnBoard(cell) {
    return cell.every((at, axis) => this.first[axis] <= at && at <= this.last[axis]);
  }

  /** @param {number[]} cell */
  checkNear(cell) {
    if (cell.some((at) => !(Math.abs(at) <= this.farthest))) throw new Refusal("tooFarOut", this.farthest);
  }

  /** @param {number} tiles */
  checkRoom(tiles) {
    if (tiles > this.mostTiles) throw new Refusal("outgrown", this.mostTiles);
  }
}
