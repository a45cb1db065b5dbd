/** Reading frames. `frames.py` gives their layout. */

/** @import {Frame} from "../types.js" */

/** @param {ArrayBuffer} buffer @returns {Frame} */
export function decodeFrame(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  if (!header.picture) return header;
  const { corner, size, level, planes, rowBytes } = header.picture;
  const data = new Uint8Array(buffer, 4 + length);
  const values = planes ? unpack(data, planes, rowBytes, size[0]) : data;
  return { ...header, picture: { corner: corner.map(BigInt), size, level, shaded: !planes, values } };
}

/** @param {Uint8Array} data @param {number} planes @param {number} rowBytes @param {number} width */
function unpack(data, planes, rowBytes, width) {
  const rows = data.length / planes / rowBytes;
  const states = new Uint8Array(rows * width);
  for (let plane = 0, at = 0; plane < planes; plane++) {
    for (let row = 0; row < rows; row++) {
      for (let byte = 0; byte < rowBytes; byte++) {
        for (let bits = data[at++]; bits; bits &= bits - 1) {
          states[row * width + 8 * byte + 31 - Math.clz32(bits & -bits)] |= 1 << plane;
        }
      }
    }
  }
  return states;
}
