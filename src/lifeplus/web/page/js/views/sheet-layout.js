/** Where a volume's sheets go on a canvas. */

/**
 * @typedef {{size: number, corners: number[][]}} Layout The side of a square in pixels, and each sheet's top left
 *   corner.
 */

const LARGEST_SQUARE = 72;
const TITLE = 26;
const COORDINATES = 26;

/**
 * Lays the sheets out in rows, with as many across as makes the squares largest.
 * @param {number} count @param {number[]} squares A sheet's width and height, with any margin. @param {number[]} room
 * @param {number | null} chosen The size of a square, if it is not to be the largest that fits. @returns {Layout}
 */
export function sideBySide(count, [width, height], [roomAcross, roomDown], chosen) {
  const padding = [COORDINATES + 4, TITLE + COORDINATES - 4];
  const sizeFor = (/** @type {number} */ across) =>
    Math.min(
      (roomAcross / across - padding[0]) / width,
      (roomDown / Math.ceil(count / across) - padding[1]) / height,
      LARGEST_SQUARE,
    );
  let across = count;
  for (let other = count - 1; other > 0; other--)
    if (sizeFor(other) > sizeFor(across) * (count <= 4 ? 1.2 : 1)) across = other;
  across = Math.ceil(count / Math.ceil(count / across)); // as many rows, but as even as can be
  const size = whole(chosen ?? sizeFor(across));
  const pitch = [width * size + padding[0], height * size + padding[1]];
  const left = (roomAcross - across * pitch[0]) / 2 + COORDINATES - 2;
  const top = (roomDown - Math.ceil(count / across) * pitch[1]) / 2 + TITLE;
  const place = (/** @type {number} */ k) => [left + (k % across) * pitch[0], top + Math.floor(k / across) * pitch[1]];
  return { size, corners: Array.from({ length: count }, (_, k) => place(k).map(Math.round)) };
}

/**
 * Lays the sheets out corner to corner, rising to the right, as the pieces of a cut chessboard lie.
 * @param {number} count
 * @param {number[]} squares
 * @param {number[]} room
 * @param {number | null} chosen
 * @returns {Layout}
 */
export function alongDiagonal(count, [width, height], [roomAcross, roomDown], chosen) {
  const sizes = [(roomAcross - 2 * COORDINATES) / width, (roomDown - TITLE - COORDINATES) / height].map(
    (all) => all / count,
  );
  const size = whole(chosen ?? Math.min(...sizes, LARGEST_SQUARE));
  const left = (roomAcross - count * width * size) / 2;
  const top = (roomDown + TITLE - COORDINATES - count * height * size) / 2;
  const place = (/** @type {number} */ k) => [left + k * width * size, top + (count - 1 - k) * height * size];
  return { size, corners: Array.from({ length: count }, (_, k) => place(k).map(Math.round)) };
}

/** @param {number} size */
function whole(size) {
  return size >= 4 ? Math.floor(size) : Math.max(size, 0.1);
}
