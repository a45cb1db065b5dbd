/**
 * How a world is cut into tiles. Points here always have three coordinates, and in a 2D world z is always 0.
 *
 * A tile's words are indexed [plane, column, z, y]. A column is 32 cells wide, and cell x of a row is bit x % 32.
 */

/** @import {WorldData} from "../types.js" */

export const AXES = [0, 1, 2];

/** The pattern has outgrown a limit, or a request cannot be met. The message is the name of a phrase in `words/`. */
export class Refusal extends Error {
  /** @param {string} phrase @param {number} [n] The number that the phrase mentions. */
  constructor(phrase, n = 0) {
    super(phrase);
    this.n = n;
  }
}

/** Returns a point with three coordinates, given two or three. @param {unknown[]} coordinates */
export function pointOf(coordinates) {
  return AXES.map((axis) => Number(coordinates[axis] ?? 0));
}

export class Lattice {
  /**
   * The arrays of released tiles. They are used again, because allocating a tile costs more than stepping it.
   * @type {Int32Array[]}
   */
  spare = [];

  /** @param {WorldData} data */
  constructor({ world, sides, origin, planes, mostTiles, farthest }) {
    this.dimensions = world.size.length;
    this.sides = AXES.map((axis) => sides[axis] ?? 1);
    this.origin = pointOf(origin);
    /** How far a cell looks along each axis. */
    this.margins = AXES.map((axis) => Number(axis < this.dimensions));
    const sizes = AXES.map((axis) => (axis < this.dimensions ? Number(world.size[axis] ?? Infinity) : 1));
    /** The board's first cell, which comes just after the halo. Along an unbounded axis it is infinitely far. */
    this.first = AXES.map((axis) => (sizes[axis] < Infinity ? this.origin[axis] + this.margins[axis] : -Infinity));
    this.last = AXES.map((axis) => (sizes[axis] < Infinity ? this.first[axis] + sizes[axis] - 1 : Infinity));
    this.planes = planes;
    this.columns = this.sides[0] / 32;
    this.columnWords = this.sides[1] * this.sides[2];
    this.planeWords = this.columns * this.columnWords;
    this.tileWords = planes * this.planeWords;
    this.keySteps = this.dimensions === 2 ? [1, 2 ** 26, 0] : [1, 2 ** 17, 2 ** 34];
    this.mostTiles = mostTiles;
    this.farthest = farthest;
  }

  /** Returns an array for one tile's words. It may still hold old cells. */
  newWords() {
    return this.spare.pop() ?? new Int32Array(this.tileWords);
  }

  /** Returns the key of the tile that holds a cell. @param {number[]} cell */
  keyOf([x, y, z]) {
    const { origin, sides, keySteps } = this;
    return (
      Math.floor((x - origin[0]) / sides[0]) +
      Math.floor((y - origin[1]) / sides[1]) * keySteps[1] +
      Math.floor((z - origin[2]) / sides[2]) * keySteps[2]
    );
  }

  /** Returns the corner of the tile that holds a cell. @param {number[]} cell */
  cornerOf(cell) {
    const { origin, sides } = this;
    return cell.map((at, axis) => origin[axis] + Math.floor((at - origin[axis]) / sides[axis]) * sides[axis]);
  }

  /**
   * Returns the index of a cell's word in a tile's first plane. The cell is counted from the tile's corner.
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  wordOf(x, y, z) {
    return (x >> 5) * this.columnWords + z * this.sides[1] + y;
  }

  /** @param {number[]} cell */
  isOnBoard(cell) {
    return cell.every((at, axis) => this.first[axis] <= at && at <= this.last[axis]);
  }

  /** Throws if the cell is too far from the origin. @param {number[]} cell */
  checkNear(cell) {
    if (cell.some((at) => !(Math.abs(at) <= this.farthest))) throw new Refusal("tooFarOut", this.farthest);
  }

  /** Throws if a generation may not have this many tiles. @param {number} tiles */
  checkRoom(tiles) {
    if (tiles > this.mostTiles) throw new Refusal("outgrown", this.mostTiles);
  }
}
