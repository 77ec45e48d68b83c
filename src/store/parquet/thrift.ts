// Thrift's compact protocol, as far as Parquet's headers need it.
import type { ByteWriter } from "./byte-writer.ts";

/** Fields by their ids, which rise by at most 15. A number is an i32 and a bigint an i64; none is negative. */
export interface Struct {
  [id: number]: Value | undefined;
}
type Value = number | bigint | string | Struct | Value[];

const [I32, I64, BINARY, LIST, STRUCT] = [5, 6, 8, 9, 12];
const LONG_LIST = 15;

export function writeStruct(out: ByteWriter, struct: Struct): void {
  let previous = 0;
  for (const key in struct) {
    const id = Number(key);
    const value = struct[id];
    if (value === undefined) continue;
    out.byte(((id - previous) << 4) | typeOf(value));
    writeValue(out, value);
    previous = id;
  }
  out.byte(0);
}

function typeOf(value: Value): number {
  if (typeof value === "object") return Array.isArray(value) ? LIST : STRUCT;
  return typeof value === "string" ? BINARY : typeof value === "bigint" ? I64 : I32;
}

function writeValue(out: ByteWriter, value: Value): void {
  if (typeof value === "string") {
    out.varint(Buffer.byteLength(value));
    out.text(value);
  } else if (Array.isArray(value)) {
    out.byte((Math.min(value.length, LONG_LIST) << 4) | typeOf(value[0] ?? {}));
    if (value.length >= LONG_LIST) out.varint(value.length);
    for (const item of value) writeValue(out, item);
  } else if (typeof value === "object") writeStruct(out, value);
  // In zigzag form, a number that is not negative is doubled.
  else out.varint(Number(value) * 2);
}
