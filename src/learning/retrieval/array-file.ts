// Named typed arrays in one file, behind a JSON header, so that a reader fetches only the stretches that it needs.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { parseJson } from "../../model/json.ts";
import { unlessMissing } from "../../system/files.ts";

const TYPES = { Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array };
type Arrays = Record<string, Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array>;

interface Header<Meta> {
  meta: Meta;
  arrays: Record<string, { type: keyof typeof TYPES; offset: number; length: number }>;
  bytes: number;
}

export function encodeArrays<Meta>(meta: Meta, arrays: Arrays): Buffer {
  const header: Header<Meta> = { meta, arrays: {}, bytes: 0 };
  for (const [name, array] of Object.entries(arrays)) {
    header.arrays[name] = { type: array[Symbol.toStringTag], offset: header.bytes, length: array.length };
    header.bytes += array.byteLength;
  }
  const text = Buffer.from(JSON.stringify(header));
  const parts = [Uint32Array.of(text.length), text, ...Object.values(arrays)];
  return Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
}

export class ArrayFile<Meta, Content extends Arrays> {
  private constructor(
    private readonly header: Header<Meta>,
    private readonly fill: (target: Uint8Array, position: number) => void,
    readonly close: () => void,
  ) {}

  /** Null when the file is missing or incomplete. An open file stays whole when another process replaces it. */
  static open<Meta, Content extends Arrays>(path: string): ArrayFile<Meta, Content> | null {
    const descriptor = unlessMissing(() => openSync(path, "r"));
    if (descriptor === null) return null;
    const file = ArrayFile.from<Meta, Content>(
      fstatSync(descriptor).size,
      (target, position) => readSync(descriptor, target, 0, target.length, position),
      () => closeSync(descriptor),
    );
    if (!file) closeSync(descriptor);
    return file;
  }

  static inMemory<Meta, Content extends Arrays>(bytes: Buffer): ArrayFile<Meta, Content> {
    const fill = (target: Uint8Array, position: number): number => bytes.copy(target, 0, position);
    return ArrayFile.from(bytes.length, fill, () => {}) as ArrayFile<Meta, Content>;
  }

  private static from<Meta, Content extends Arrays>(
    size: number,
    fill: (target: Uint8Array, position: number) => void,
    close: () => void,
  ): ArrayFile<Meta, Content> | null {
    const length = new Uint32Array(1);
    fill(new Uint8Array(length.buffer), 0);
    const text = Buffer.alloc(Math.min(length[0] ?? 0, size));
    fill(text, length.byteLength);
    const header = parseJson(text.toString()) as Header<Meta> | undefined;
    const start = length.byteLength + text.length;
    if (!header || start + header.bytes !== size) return null;
    return new ArrayFile(header, (target, position) => fill(target, start + position), close);
  }

  get meta(): Meta {
    return this.header.meta;
  }

  read<Name extends keyof Content & string>(name: Name, from = 0, to?: number): Content[Name] {
    const { type, offset, length } = this.header.arrays[name] as Header<Meta>["arrays"][string];
    const array = new TYPES[type]((to ?? length) - from);
    this.fill(new Uint8Array(array.buffer), offset + from * array.BYTES_PER_ELEMENT);
    return array as Content[Name];
  }

  /** A stretch of an array of bytes, as UTF-8. */
  text(name: keyof Content & string, from: number, to: number): string {
    const bytes = Buffer.allocUnsafe(to - from);
    this.fill(bytes, (this.header.arrays[name]?.offset as number) + from);
    return bytes.toString();
  }
}
