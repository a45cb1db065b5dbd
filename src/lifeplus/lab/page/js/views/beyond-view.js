/** What the views of a volume ask for when the picture in hand is not enough. The lab's window answers; the player has none. */
export const beyondView = {
  isWindow: () => false,
  /** Show half as much each way. Returns whether it did. */
  narrow: () => false,
  widen: () => false,
  /** Go closer to one of the picture's blocks. @type {(block: number[]) => void} */
  enter: () => {},
  /** By shares of the side, along x, y and z. @type {(shares: number[]) => void} */
  slide: () => {},
  /** Back to the whole volume. */
  leave: () => {},
};
