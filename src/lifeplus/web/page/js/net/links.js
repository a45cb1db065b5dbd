/** A link holds the whole state after its `#`: `v1=`, then JSON, deflated, in URL-safe base 64. */

const PREFIX = "#v1=";
const LONGEST_LINK = 8000;
const MOST_UNPACKED_BYTES = 32 << 20;

/** The error for a link that is not damaged, but cannot be opened here. Its message names the phrase that says why. */
export class LinkRefusal extends Error {}

/**
 * Resolves to a link that holds the state, or to null if the link would be too long to share.
 * @param {import("../documents.js").Drawing} state
 */
export async function linkTo(state) {
  const packed = new Blob([JSON.stringify(state)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  if (bytes.length > 0.75 * LONGEST_LINK) return null;
  const text = btoa(String.fromCharCode(...bytes));
  return `${location.origin}/${PREFIX}${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Whether some text is a link of ours, from this or any other lab. @param {string} text */
export function isLink(text) {
  return /^\s*https?:\/\/\S*#v\d+=[\w-]*\s*$/.test(text);
}

/**
 * Resolves to the state that a link holds. Throws if the link is damaged.
 * @param {string} link
 * @returns {Promise<import("../documents.js").Drawing>}
 */
export async function readLink(link) {
  const { hash } = new URL(link.trim());
  if (!hash.startsWith(PREFIX)) throw new LinkRefusal("laterLink");
  const text = atob(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]).stream();
  const reader = packed.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_UNPACKED_BYTES) throw new LinkRefusal("hugeLink");
    chunks.push(next.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}
