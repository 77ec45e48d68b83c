import { ByteWriter } from "./byte-writer.ts";
import { type Leaf, Physical } from "./schema.ts";
import { writeStruct } from "./thrift.ts";

/** The values of one leaf for some rows, plainly encoded. The pages of several writes can share a file as they are. */
export interface Page {
  header: Buffer;
  body: Buffer;
  /** Nulls and empty lists included. */
  valueCount: number;
}

export const [PLAIN, RUN_LENGTH] = [0, 3];
const DATA_PAGE = 0;

/** How far down a list's value is defined. */
const [NO_LIST, EMPTY_LIST, NULL_ITEM, ITEM] = [0, 1, 2, 3];

/** NaN and the infinities are null, as in JSON. */
function isPresent(value: unknown): boolean {
  return typeof value === "number" ? Number.isFinite(value) : value !== null && value !== undefined;
}

/** Reused, since how much a batch needs is known only afterwards. */
const out = new ByteWriter();

/** One page for each leaf, from each column's values. */
export function pagesOf(leaves: Leaf[], values: Record<string, unknown[]>): Page[] {
  out.clear();
  const places = leaves.map((leaf) => {
    const start = out.length;
    const valueCount = writeBody(leaf, values[leaf.column] as unknown[]);
    const middle = out.length;
    const size = middle - start;
    writeStruct(out, { 1: DATA_PAGE, 2: size, 3: size, 5: { 1: valueCount, 2: PLAIN, 3: RUN_LENGTH, 4: RUN_LENGTH } });
    return { start, middle, end: out.length, valueCount };
  });
  const bytes = out.copy();
  return places.map(({ start, middle, end, valueCount }) => ({
    header: bytes.subarray(middle, end),
    body: bytes.subarray(start, middle),
    valueCount,
  }));
}

function writeBody({ isInList, field, physical }: Leaf, values: unknown[]): number {
  if (!isInList) {
    writeLevels(values, (value) => (isPresent(value) ? 1 : 0));
    writeValues(physical, values);
    return values.length;
  }
  const entries: { repetition: number; definition: number; value?: unknown }[] = [];
  for (const list of values as (Record<string, unknown>[] | null | undefined)[]) {
    if (!list?.length) entries.push({ repetition: 0, definition: list ? EMPTY_LIST : NO_LIST });
    list?.forEach((item, place) => {
      const value = field === undefined ? item : item[field];
      entries.push({ repetition: place === 0 ? 0 : 1, definition: isPresent(value) ? ITEM : NULL_ITEM, value });
    });
  }
  writeLevels(entries, ({ repetition }) => repetition);
  writeLevels(entries, ({ definition }) => definition);
  writeValues(
    physical,
    entries.map(({ value }) => value),
  );
  return entries.length;
}

/** As runs of equal levels: twice a run's length, then its level. */
function writeLevels<Item>(items: Item[], levelOf: (item: Item) => number): void {
  const sized = out.beginSized();
  for (let start = 0, end = 0; start < items.length; start = end) {
    const level = levelOf(items[start] as Item);
    while (++end < items.length && levelOf(items[end] as Item) === level);
    out.varint((end - start) * 2);
    out.byte(level);
  }
  out.endSized(sized);
}

function writeValues(physical: Physical, values: unknown[]): void {
  if (physical === Physical.boolean) {
    writeBits(values.filter(isPresent));
    return;
  }
  for (const value of values) {
    if (!isPresent(value)) continue;
    if (physical === Physical.bytes) {
      const sized = out.beginSized();
      out.text(String(value));
      out.endSized(sized);
    } else if (physical === Physical.int64)
      out.int64(BigInt(typeof value === "number" ? Math.round(value) : (value as bigint)));
    else if (physical === Physical.int32) out.int32(value as number);
    else out.double(value as number);
  }
}

function writeBits(bits: unknown[]): void {
  for (let start = 0; start < bits.length; start += 8) {
    let byte = 0;
    for (let bit = 0; bit < 8; bit++) if (bits[start + bit]) byte |= 1 << bit;
    out.byte(byte);
  }
}
