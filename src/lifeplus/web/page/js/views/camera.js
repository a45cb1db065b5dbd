/**
 * Where the 2D view looks. The centre is a pair of BigInts with FRACTION binary places, so that it is exact however
 * far out it is. Only distances from the centre, at the scale of the screen, become floats.
 */

/** @import {Box} from "../types.js" */

const FRACTION = 16n;
const NEAREST = 7;
const FARTHEST = -3400;
const MOST_BLOCKS = 2_600_000;
const OFF_SCREEN = 1e6;
const LEAST_HEXAGON = 7;
/** The distance between rows of regular hexagons that are 1 wide. On the screen it is stretched to 1. */
const ROW_PITCH = Math.sqrt(3) / 2;

class Camera {
  centre = [0n, 0n];
  /** The binary logarithm of the pixels to a cell. */
  zoom = 4;
  /** How far each row lies to the left of the one above, in cells: a half on a hexagonal grid. */
  skew = 0;
  width = 1;
  height = 1;

  get cellPixels() {
    return 2 ** this.zoom;
  }

  get #coarseness() {
    return Math.max(0, Math.floor(-this.zoom));
  }

  /** @param {bigint} distance */
  #inPixels(distance) {
    return Number(distance >> BigInt(this.#coarseness)) * 2 ** (this.zoom + this.#coarseness - Number(FRACTION));
  }

  /** @param {number} pixels */
  #asDistance(pixels) {
    const coarse = Math.floor(pixels * 2 ** (Number(FRACTION) - this.zoom - this.#coarseness));
    return BigInt(coarse) << BigInt(this.#coarseness);
  }

  /**
   * Returns the pixel at a cell's top left corner. A pixel that is far off the screen is brought nearer.
   * @param {bigint[]} cell
   */
  pixelOf(cell) {
    const [x, y] = cell.map((at, axis) => this.#inPixels((at << FRACTION) - this.centre[axis]));
    const down = Math.max(-OFF_SCREEN, Math.min(y, OFF_SCREEN));
    return [Math.max(-OFF_SCREEN, Math.min(x, OFF_SCREEN)) - this.skew * down + this.width / 2, down + this.height / 2];
  }

  /** Whether cells are large enough to be drawn as hexagons. Smaller ones are slanting squares. */
  get showsHexagons() {
    return this.skew > 0 && this.cellPixels >= LEAST_HEXAGON;
  }

  /** Returns the top left corner of an upright square that has the cell's centre. @param {bigint[]} cell */
  squareOf(cell) {
    const [x, y] = this.pixelOf(cell);
    return [x - (this.skew * this.cellPixels) / 2, y];
  }

  /** Returns the cell that is drawn at a pixel. The tips of a hexagon reach into other rows. @param {number[]} pixel */
  cellAt([x, y]) {
    const row = (this.centre[1] + this.#asDistance(y - this.height / 2)) >> FRACTION;
    if (!this.showsHexagons) return this.#cellInRow(x, row);
    const distance = (/** @type {bigint[]} */ cell) => {
      const [across, down] = this.squareOf(cell).map((at) => at + this.cellPixels / 2);
      return Math.hypot(x - across, (y - down) * ROW_PITCH);
    };
    const cells = [row, row - 1n, row + 1n].map((other) => this.#cellInRow(x, other));
    return cells.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** @param {number} x A pixel's distance from the left. @param {bigint} row */
  #cellInRow(x, row) {
    const rowMiddle = this.pixelOf([0n, row])[1] + this.cellPixels / 2 - this.height / 2;
    return [(this.centre[0] + this.#asDistance(x - this.width / 2 + this.skew * rowMiddle)) >> FRACTION, row];
  }

  /** Moves what is shown by that many pixels. @param {number} right @param {number} down */
  pan(right, down) {
    this.centre = [
      this.centre[0] - this.#asDistance(right + this.skew * down),
      this.centre[1] - this.#asDistance(down),
    ];
  }

  /** Zooms so that the cell under that pixel stays under it. @param {number} doublings @param {number[]} pixel */
  zoomBy(doublings, [x, y] = [this.width / 2, this.height / 2]) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.zoom = Math.max(FARTHEST, Math.min(this.zoom + doublings, NEAREST));
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  /** @param {Box} box @param {bigint} slowness The centre moves only 1/slowness of the way. */
  centreOn(box, slowness = 1n) {
    this.centre = this.centre.map((at, axis) => {
      const middle = (BigInt(box.min[axis]) + BigInt(box.max[axis]) + 1n) << (FRACTION - 1n);
      return at + (middle - at) / slowness;
    });
  }

  /** Returns the zoom at which a box takes that share of the screen. @param {Box} box @param {number} share */
  zoomToHold(box, share) {
    const [width, height] = [0, 1].map((axis) => BigInt(box.max[axis]) - BigInt(box.min[axis]) + 1n);
    const across = Math.log2(share * this.width) - log2(width + (this.skew ? height / 2n : 0n));
    const zoom = Math.max(FARTHEST, Math.min(across, Math.log2(share * this.height) - log2(height)));
    return zoom > 0 ? Math.log2(Math.floor(2 ** zoom)) : zoom;
  }

  /**
   * Returns the blocks that the server should send. They cover a little more than the screen, and none is smaller than
   * a pixel.
   */
  window() {
    const margin = 24;
    const [width, height] = [this.width + this.skew * this.height + 2 * margin, this.height + 2 * margin];
    const leastPixels = Math.max(1 / devicePixelRatio, Math.sqrt((width * height) / MOST_BLOCKS));
    const level = Math.max(0, Math.ceil(Math.log2(leastPixels) - this.zoom - 1e-9));
    const corner = [width, height].map((side, axis) => this.centre[axis] - this.#asDistance(side / 2));
    return {
      corner: corner.map((at) => String(at >> (FRACTION + BigInt(level)))),
      size: [width, height].map((side) => Math.ceil(side / 2 ** (this.zoom + level)) + 2),
      level,
    };
  }

  toJSON() {
    return { centre: this.centre.map(String), zoom: this.zoom };
  }

  /** @param {{centre: string[], zoom: number}} saved */
  restore({ centre: [x, y], zoom }) {
    this.centre = [BigInt(x), BigInt(y)];
    this.zoom = Math.max(FARTHEST, Math.min(Number(zoom) || 0, NEAREST));
  }
}

/** @param {bigint} value */
function log2(value) {
  const dropped = Math.max(0, 4 * value.toString(16).length - 52);
  return Math.log2(Number(value >> BigInt(dropped))) + dropped;
}

export const camera = new Camera();
