import { MalformedError } from "./request.ts";
import { WordTable } from "./word-table.ts";

export const VARINT = 0;
export const FIXED64 = 1;
export const BYTES = 2;
const FIXED32 = 5;

const [WORDS, IDS] = [new WordTable("utf8"), new WordTable("hex")];

/** What precedes a field on the wire: its number and its wire type. */
export function tag(field: number, wireType: number): number {
  return field * 8 + wireType;
}

/** Reads protobuf fields in place. No read passes the end of the message that it is in. */
export class WireReader {
  private readonly buffer: Buffer;
  private readonly view: DataView;
  private position = 0;
  private end: number;

  constructor(bytes: Uint8Array) {
    this.buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.end = bytes.length;
  }

  /** The tag of the next field, or 0 at the end of the current message. */
  next(): number {
    if (this.position === this.end) return 0;
    const found = this.varint();
    return found >= 8 && found <= 0xffffffff ? found : this.fail("a field has no valid number");
  }

  /** Goes into an embedded message. Pass the result to `leave`. */
  enter(): number {
    const length = this.length();
    const outer = this.end;
    this.end = this.position + length;
    return outer;
  }

  leave(outer: number): void {
    this.position = this.end;
    this.end = outer;
  }

  skip(found: number): void {
    const wireType = found & 7;
    if (wireType === VARINT) this.varint();
    else if (wireType === BYTES) this.take(this.length());
    else if (wireType === FIXED64) this.take(8);
    else if (wireType === FIXED32) this.take(4);
    else this.fail(`wire type ${wireType} is not one that OTLP uses`);
  }

  /** Exact up to 2^53. */
  varint(): number {
    const first = this.buffer[this.take(1)] as number;
    return first < 0x80 ? first : this.longVarint(first);
  }

  /** Apart, so that the common case is small enough to be inlined, and stays in integers. */
  private longVarint(first: number): number {
    let byte = first;
    let value = byte & 0x7f;
    for (let scale = 0x80; byte >= 0x80; scale *= 0x80) {
      if (scale > 2 ** 63) this.fail("a number is longer than ten bytes");
      byte = this.buffer[this.take(1)] as number;
      value += (byte & 0x7f) * scale;
    }
    return value;
  }

  /** A signed integer: a number when that is sure to be exact. */
  int64(): number | bigint {
    const start = this.position;
    const rough = this.varint();
    if (rough <= Number.MAX_SAFE_INTEGER) return rough;
    const digits = this.buffer.subarray(start, this.position);
    const exact = digits.reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 0x7f), 0n);
    return BigInt.asIntN(64, exact);
  }

  fixed64(): bigint {
    return this.view.getBigUint64(this.take(8), true);
  }

  double(): number {
    return this.view.getFloat64(this.take(8), true);
  }

  text(encoding: "utf8" | "hex" | "base64" = "utf8"): string {
    const start = this.take(this.length());
    return this.buffer.toString(encoding, start, this.position);
  }

  /** Text that is likely to recur, such as a key. */
  word(): string {
    const start = this.take(this.length());
    return WORDS.wordAt(this.buffer, this.view, start, this.position);
  }

  /** An id that is likely to recur, in hex. */
  id(): string {
    const start = this.take(this.length());
    return IDS.wordAt(this.buffer, this.view, start, this.position);
  }

  private length(): number {
    const length = this.varint();
    return length <= this.end - this.position ? length : this.fail("a field is longer than the message that holds it");
  }

  /** Moves past some bytes, and gives the place of the first. */
  private take(count: number): number {
    const start = this.position;
    if (count > this.end - start) this.fail("the message ends inside a field");
    this.position = start + count;
    return start;
  }

  private fail(cause: string): never {
    throw new MalformedError(`not OTLP protobuf: ${cause} (byte ${this.position})`);
  }
}
