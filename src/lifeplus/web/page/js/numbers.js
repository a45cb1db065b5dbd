/** Reading the whole numbers that users type. Every field takes the same spellings: 1000, 1,000, 1 000, 10^3 and 1e3. */

const MOST_DIGITS = 1200;
/** What may stand between coordinates. The first that gives the right count is used. */
const SEPARATORS = [/\s*;\s*/, /,\s+/, / {2,}/, / /, /,/];

/** Returns null if the text is not a whole number, or has over 1,200 digits. @param {string} text */
export function wholeNumber(text) {
  const plain = text.trim().replace("−", "-");
  if (plain.length > 2 * MOST_DIGITS) return null;
  if (/^-?(0|[1-9]\d*|[1-9]\d{0,2}([,_\s]\d{3})+)$/.test(plain)) return BigInt(plain.replace(/[,_\s]/g, ""));
  const [, minus, base, operator, exponent] = plain.match(/^(-?)(\d{1,9})(\^|\*\*|e)(\d{1,4})$/i) ?? [];
  if (!base) return null;
  const size = /e/i.test(operator) ? BigInt(base) * 10n ** BigInt(exponent) : BigInt(base) ** BigInt(exponent);
  if (String(size).length > MOST_DIGITS) return null;
  return minus ? -size : size;
}

/**
 * Reads that many coordinates. Returns null for anything else, and for a text such as `1,000`, which could be one
 * number or two.
 * @param {string} text
 * @param {number} count
 */
export function coordinatesIn(text, count) {
  const plain = text.replace(/[()]|[xyz]\s*[=:]?\s*/g, "").trim();
  const parts = SEPARATORS.map((separator) => plain.split(separator)).find((found) => found.length === count) ?? [];
  const numbers = parts.flatMap((part) => wholeNumber(part) ?? []);
  const isOneNumber = /^[-−]?\d{1,3}([,\u00a0\u202f]\d{3})+$/.test(plain);
  return numbers.length === count && !isOneNumber ? numbers : null;
}

/** Rewrites the sides of a size such as `10^6x1,000` in plain digits, and leaves other text alone. @param {string} size */
export function inPlainDigits(size) {
  if (!/[x×х]/i.test(size)) return size; // in 100,100 the comma stands between two sides
  return size.replace(/[^x×х]+/gi, (side) => String(wholeNumber(side) ?? side));
}
