/**
 * How the 3D views ask for another part of the volume. `volume-window.js` fills these in for the lab. In the player
 * they do nothing.
 */
export const beyondView = {
  /**
   * Returns the block of a picture to which the window was last sent, if it was sent to one.
   * @type {(picture: import("../types.js").Picture) => number[] | null}
   */
  aimIn: () => null,
  isWindow: () => false,
  /** Halves each side of the window. Returns whether it did. */
  narrow: () => false,
  widen: () => false,
  /** Moves the window closer to one of the picture's blocks. @type {(block: number[]) => void} */
  enter: () => {},
  /** Moves the window along x, y and z, by those shares of its side. @type {(shares: number[]) => void} */
  slide: () => {},
  /** Shows the whole volume again. */
  leave: () => {},
};
