/** A link holds the whole state after its `#`: `v1=`, then JSON, deflated, in URL-safe base 64. */

const PREFIX = "#v1=";
const LONGEST_LINK = 8000;
const MOST_UNPACKED_BYTES = 32 << 20;

/** Null if it would be too long to pass on. @param {{document: string, view: unknown}} state */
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

/** Throws if the link is damaged. @param {string} link @returns {Promise<{document: string, view: unknown}>} */
export async function readLink(link) {
  const { hash } = new URL(link.trim());
  if (!hash.startsWith(PREFIX)) throw new Error("the link is of a later version");
  const text = atob(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const limited = new TransformStream({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MOST_UNPACKED_BYTES) throw new Error("the link unpacks past the limit");
      stream.enqueue(chunk);
    },
  });
  const packed = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limited)).json();
}
