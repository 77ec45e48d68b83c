/** Up to here, a loop in JavaScript is quicker than a call into Node. */
const [SHORT_TEXT, SHORT_BYTES] = [24, 200];
const MOST_KEPT_BYTES = 16_000_000;

/** Appends little-endian values to a buffer that grows. */
export class ByteWriter {
  length = 0;
  private buffer = Buffer.allocUnsafe(4096);
  /** Of the present memory, which a write may replace. */
  view = viewOf(this.buffer);

  copy(): Buffer {
    return Buffer.from(this.buffer.subarray(0, this.length));
  }

  /** Starts again, in the same memory unless one large write has swollen it. */
  clear(): void {
    this.length = 0;
    if (this.buffer.length > MOST_KEPT_BYTES) this.resize(MOST_KEPT_BYTES);
  }

  byte(value: number): void {
    const place = this.take(1);
    this.buffer[place] = value;
  }

  varint(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.byte(0x80 + (rest % 0x80));
    this.byte(rest);
  }

  int32(value: number): void {
    const place = this.take(4);
    this.view.setInt32(place, value, true);
  }

  /** A number is rounded. */
  int64(value: bigint | number): void {
    const place = this.take(8);
    if (typeof value === "bigint") this.view.setBigInt64(place, value, true);
    else {
      this.view.setInt32(place, Math.round(value), true);
      this.view.setInt32(place + 4, Math.floor(Math.round(value) / 2 ** 32), true);
    }
  }

  double(value: number): void {
    const place = this.take(8);
    this.view.setFloat64(place, value, true);
  }

  /** UTF-8, in which half of a surrogate pair becomes U+FFFD. */
  text(value: string): void {
    this.reserve(value.length * 3);
    const { buffer, length: start } = this;
    let copied = 0;
    if (value.length <= SHORT_TEXT) {
      for (; copied < value.length && value.charCodeAt(copied) < 0x80; copied++)
        buffer[start + copied] = value.charCodeAt(copied);
    }
    this.length += copied === value.length ? copied : buffer.write(value, start);
  }

  /** A text after its length in bytes. A view is taken to hold UTF-8. */
  sizedText(value: unknown): void {
    const sized = this.beginSized();
    if (value instanceof DataView) this.bytes(value, 0, value.byteLength);
    else this.text(typeof value === "string" ? value : String(value));
    this.endSized(sized);
  }

  /** The bytes between two places of a view, which may be this writer's own. */
  bytes(from: DataView, start: number, end: number): void {
    const shift = this.take(end - start) - start;
    const { view } = this;
    if (end - start > SHORT_BYTES) {
      this.buffer.set(new Uint8Array(from.buffer, from.byteOffset + start, end - start), start + shift);
      return;
    }
    let place = start;
    for (; place + 4 <= end; place += 4) view.setInt32(place + shift, from.getInt32(place, true), true);
    for (; place < end; place++) view.setUint8(place + shift, from.getUint8(place));
  }

  /** Leaves room for the length of what follows. Pass the result to `endSized`. */
  beginSized(): number {
    return this.take(4);
  }

  endSized(place: number): void {
    this.view.setInt32(place, this.length - place - 4, true);
  }

  private take(count: number): number {
    this.reserve(count);
    this.length += count;
    return this.length - count;
  }

  private reserve(count: number): void {
    if (this.length + count > this.buffer.length) this.resize(Math.max(this.length * 2, this.length + count));
  }

  private resize(size: number): void {
    const resized = Buffer.allocUnsafe(size);
    this.buffer.copy(resized, 0, 0, this.length);
    [this.buffer, this.view] = [resized, viewOf(resized)];
  }
}

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}
