// Gzip and base 64, for the WebAssembly module and for links that carry a ruleset.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * @param {Bytes} bytes
 * @param {CompressionStream | DecompressionStream} transform
 * @param {number} limit
 */
async function piped(bytes, transform, limit) {
  const reader = new Blob([bytes]).stream().pipeThrough(transform).getReader();
  const parts = [];
  for (let size = 0, part; (part = (await reader.read()).value); parts.push(part)) {
    size += part.length;
    if (size > limit) throw new RangeError(`it unpacks to over ${limit} bytes`);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/** @param {Bytes} bytes */
export function compress(bytes) {
  return piped(bytes, new CompressionStream("gzip"), Infinity);
}

/** @param {Bytes} bytes */
export function expand(bytes, limit = Infinity) {
  return piped(bytes, new DecompressionStream("gzip"), limit);
}

/** @param {Bytes} bytes */
export function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} text */
export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index += 1) bytes[index] = characters.charCodeAt(index);
  return bytes;
}
