// Bytes as text, by the WHATWG Encoding Standard: UTF-8, unless a byte order mark says UTF-16.
import { legacyHookDecode, getBOMEncoding as markedEncoding } from "@exodus/bytes/encoding-lite.js";

export { markedEncoding };

/** The text, without its byte order mark. */
export const decode: (bytes: Uint8Array) => string = legacyHookDecode;

/** As `decode`, with \n for every line break. */
export function decodeText(bytes: Uint8Array): string {
  return decode(bytes).replace(/\r\n?/g, "\n");
}

/** Where an input's text begins, or null when its bytes are not those that `asUtf8` gives. */
export function utf8Start(head: Uint8Array): number | null {
  const encoding = markedEncoding(head);
  return encoding === null ? 0 : encoding === "utf-8" ? 3 : null;
}

/** For an input too large to hold: its text in pieces. UTF-8 passes as it is, so that a reader can count its bytes. */
export async function* asUtf8(head: Uint8Array, bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const decoder = new TextDecoder(markedEncoding(head) ?? undefined);
  let toSkip = utf8Start(head);
  for await (const chunk of bytes) {
    yield toSkip === null ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk.subarray(toSkip);
    toSkip &&= Math.max(0, toSkip - chunk.length);
  }
}
