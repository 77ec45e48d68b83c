// Keys and many values recur in every span. Finding one in a table is several times quicker than decoding it, and a
// string that was a key before is quicker to use as a key again.

const SLOT_BITS = 12;
const MAX_BYTES = 64;
const CELLS = MAX_BYTES / 4;

const words: string[] = new Array(1 << SLOT_BITS).fill("");
const lengths = new Uint8Array(1 << SLOT_BITS);
/** Each word's bytes, four to a cell. The last cell holds the last four, which may overlap the cell before. */
const cells = new Int32Array(CELLS << SLOT_BITS);
const wanted = new Int32Array(CELLS);

/** The UTF-8 text between two places of a buffer, of which `view` is a view. */
export function wordAt(buffer: Buffer, view: DataView, start: number, end: number): string {
  const length = end - start;
  if (length < 4 || length > MAX_BYTES) return buffer.toString("utf8", start, end);
  const count = (length + 3) >> 2;
  let hash = length;
  for (let cell = 0; cell < count; cell++) {
    const bytes = view.getInt32(Math.min(start + cell * 4, end - 4), true);
    wanted[cell] = bytes;
    hash = Math.imul(hash ^ (hash >>> 15) ^ bytes, 0x9e3779b1);
  }
  const slot = hash >>> (32 - SLOT_BITS);
  let difference = (lengths[slot] as number) ^ length;
  for (let cell = 0; cell < count; cell++) {
    difference |= (cells[slot * CELLS + cell] as number) ^ (wanted[cell] as number);
    cells[slot * CELLS + cell] = wanted[cell] as number;
  }
  if (difference !== 0) {
    lengths[slot] = length;
    words[slot] = buffer.toString("utf8", start, end);
  }
  return words[slot] as string;
}
