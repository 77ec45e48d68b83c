// Stores hold these digests and know a span that comes again by its own, so the result for given values must never
// change, however they are written to a file. It is no cryptographic hash: MD5 would cost as much as the rest of a write.
import { ByteWriter } from "./parquet/byte-writer.ts";

/** One field of every row. A text is a string, or a view of its UTF-8. */
export interface Field {
  type: "text" | "int32" | "int64" | "double";
  values: unknown[];
}

const spelling = new ByteWriter();

/** For each row, 64 bits that tell it from every other row in the store. */
export function revisionDigests(fields: Field[], seeds: number[]): bigint[] {
  const [highs, lows] = [Int32Array.from(seeds), new Int32Array(seeds.length)];
  for (const field of fields) mixIn(field, highs, lows);
  const halves = new DataView(new ArrayBuffer(8));
  return seeds.map((_, row) => {
    halves.setInt32(0, highs[row] as number);
    halves.setInt32(4, lows[row] as number);
    return halves.getBigUint64(0);
  });
}

function mixIn({ type, values }: Field, highs: Int32Array, lows: Int32Array): void {
  for (let row = 0; row < values.length; row++) {
    if (row === 0 || !Object.is(values[row], values[row - 1])) spell(type, values[row]);
    const { view, length } = spelling;
    let high = highs[row] as number;
    let low = lows[row] as number;
    // The last four bytes may overlap those before.
    for (let place = 0; place < length; place += 4) {
      low = Math.imul(low ^ view.getInt32(Math.min(place, length - 4), true), 0x9e3779b1);
      low = (low << 13) | (low >>> 19);
      high = (Math.imul(high ^ (high >>> 15), 0x85ebca6b) + low) | 0;
      low ^= high >>> 7;
    }
    highs[row] = high;
    lows[row] = low;
  }
}

/** A value as four or more little-endian bytes. A text starts with its length, and a missing value is -1. */
function spell(type: Field["type"], value: unknown): void {
  spelling.clear();
  if (value === null || value === undefined || (typeof value === "number" && !Number.isFinite(value)))
    spelling.int32(-1);
  else if (type === "text") spelling.sizedText(value);
  else spelling[type](value as number);
}
