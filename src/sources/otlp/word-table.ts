// Keys, ids and many values recur from span to span. Finding one in a table is several times quicker than decoding it,
// and a string that was a key before is quicker to use as a key again.

const SLOT_BITS = 12;
const MAX_BYTES = 64;
const CELLS = MAX_BYTES / 4;

export class WordTable {
  private readonly words: string[] = new Array(1 << SLOT_BITS).fill("");
  private readonly lengths = new Uint8Array(1 << SLOT_BITS);
  /** Each word's bytes, four to a cell. The last cell holds the last four, which may overlap the cell before. */
  private readonly cells = new Int32Array(CELLS << SLOT_BITS);

  constructor(private readonly encoding: "utf8" | "hex") {}

  /** The text between two places of a buffer, of which `view` is a view. */
  wordAt(buffer: Buffer, view: DataView, start: number, end: number): string {
    const length = end - start;
    if (length < 4 || length > MAX_BYTES) return buffer.toString(this.encoding, start, end);
    const last = view.getInt32(end - 4, true);
    let hash = last ^ length;
    for (let place = start; place < end - 4; place += 4) hash = (Math.imul(hash, 33) + view.getInt32(place, true)) | 0;
    const slot = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - SLOT_BITS);
    const { cells } = this;
    let cell = slot * CELLS;
    let difference = (this.lengths[slot] as number) ^ length;
    for (let place = start; place < end - 4; place += 4)
      difference |= (cells[cell++] as number) ^ view.getInt32(place, true);
    if (difference === 0 && cells[cell] === last) return this.words[slot] as string;

    cell = slot * CELLS;
    for (let place = start; place < end - 4; place += 4) cells[cell++] = view.getInt32(place, true);
    cells[cell] = last;
    this.lengths[slot] = length;
    this.words[slot] = buffer.toString(this.encoding, start, end);
    return this.words[slot];
  }
}
