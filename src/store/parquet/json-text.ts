// The text of `toJson`, straight as bytes. For a map of attributes this is quicker than making a string first.
import { isObject, toJson } from "../../model/json.ts";
import { ByteWriter } from "./byte-writer.ts";

const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
const MOST_KEYS = 4096;
const LONGEST_KEPT_KEY = 200;

/** Each key as it is written, with its quotes and its colon. */
const keyBytes = new Map<string, DataView>();
const [texts, unescaped] = [new ByteWriter(), new ByteWriter()];

/** Each value as a view of its JSON text. A null or such a view stays as it is. */
export function jsonTexts(values: unknown[]): (DataView | null)[] {
  texts.clear();
  const ends = values.map((value, place) => {
    if (value != null && !(value instanceof DataView) && value !== values[place - 1]) writeJson(texts, value);
    return texts.length;
  });
  const { buffer, byteOffset } = texts.copy();
  let view: DataView | null = null;
  return values.map((value, place) => {
    if (value == null || value instanceof DataView) return value ?? null;
    const start = ends[place - 1] ?? 0;
    if (value !== values[place - 1]) view = new DataView(buffer, byteOffset + start, (ends[place] as number) - start);
    return view;
  });
}

function writeJson(out: ByteWriter, value: unknown): void {
  if (isObject(value)) writeMap(out, value);
  else out.text(Array.isArray(value) && value.length === 0 ? "[]" : toJson(value));
}

function writeMap(out: ByteWriter, map: Record<string, unknown>): void {
  out.byte(0x7b);
  const start = out.length;
  for (const key in map) {
    const value = map[key];
    if (value === undefined) continue;
    if (out.length > start) out.byte(COMMA);
    const bytes = keyBytes.get(key) ?? encodedKey(key);
    out.bytes(bytes, 0, bytes.byteLength);
    if (typeof value === "string") writeString(out, value);
    else out.text(Number.isFinite(value) ? String(value) : toJson(value));
  }
  out.byte(0x7d);
}

function encodedKey(key: string): DataView {
  const bytes = new DataView(new TextEncoder().encode(`${toJson(key)}:`).buffer);
  if (keyBytes.size === MOST_KEYS) keyBytes.clear();
  if (key.length <= LONGEST_KEPT_KEY) keyBytes.set(key, bytes);
  return bytes;
}

function writeString(out: ByteWriter, text: string): void {
  out.byte(QUOTE);
  const start = out.length;
  out.text(text);
  const first = nextToEscape(out.view, start, out.length);
  if (first < out.length) escapeFrom(out, first);
  out.byte(QUOTE);
}

function escapeFrom(out: ByteWriter, first: number): void {
  unescaped.clear();
  unescaped.bytes(out.view, first, out.length);
  out.length = first;
  const { view, length } = unescaped;
  for (let place = 0; place < length; ) {
    out.text(ESCAPES[view.getUint8(place)] as string);
    const next = nextToEscape(view, place + 1, length);
    out.bytes(view, place + 1, next);
    place = next;
  }
}

const ESCAPES = Array.from({ length: BACKSLASH + 1 }, (_, byte) => toJson(String.fromCharCode(byte)).slice(1, -1));

/** The place of the first quote, backslash or control character, or else `end`. */
function nextToEscape(view: DataView, start: number, end: number): number {
  let place = start;
  // Four bytes at a time: taking away from a byte that is too small borrows its highest bit.
  for (; place + 4 <= end; place += 4) {
    const four = view.getInt32(place, true);
    const borrowed = (four - 0x20202020) | ((four ^ 0x22222222) - 0x01010101) | ((four ^ 0x5c5c5c5c) - 0x01010101);
    if (borrowed & ~four & 0x80808080) break;
  }
  for (; place < end; place++) {
    const byte = view.getUint8(place);
    if (byte < 0x20 || byte === QUOTE || byte === BACKSLASH) break;
  }
  return place;
}
