import { sum } from "../../statistics/summaries.ts";
import { ByteWriter } from "./byte-writer.ts";
import { jsonTexts } from "./json-text.ts";
import { type Leaf, Physical } from "./schema.ts";
import { writeStruct } from "./thrift.ts";

/** The values of one leaf for some rows, plainly encoded. The pages of several writes can share a file as they are. */
export interface Page {
  /** The page's header, then the levels, which say where the nulls and the lists are. */
  head: Buffer;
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
  return value !== null && value !== undefined && (typeof value !== "number" || Number.isFinite(value));
}

/** Reused, since how much a batch needs is known only afterwards. */
const [out, levels] = [new ByteWriter(), new ByteWriter()];

/** One page for each leaf, from each column's values. */
export function pagesOf(leaves: Leaf[], columns: Record<string, unknown[]>): Page[] {
  out.clear();
  const places = leaves.map((leaf) => {
    levels.clear();
    const given = columns[leaf.column] as unknown[];
    const values = leaf.isInList ? flattened(leaf, given) : leaf.isJson ? jsonTexts(given) : given;
    const start = out.length;
    const bounds = leaf.physical === Physical.boolean ? writeBits(values) : writeValues(leaf, values);
    if (!leaf.isInList) writePresence(bounds);
    const [middle, size, valueCount] = [out.length, levels.length + out.length - start, values.length];
    writeStruct(out, { 1: DATA_PAGE, 2: size, 3: size, 5: { 1: valueCount, 2: PLAIN, 3: RUN_LENGTH, 4: RUN_LENGTH } });
    out.bytes(levels.view, 0, levels.length);
    return { start, middle, end: out.length, valueCount };
  });
  const bytes = out.copy();
  return places.map(({ start, middle, end, valueCount }) => ({
    head: bytes.subarray(middle, end),
    body: bytes.subarray(start, middle),
    valueCount,
  }));
}

export function bytesOf(pages: Page[]): number {
  return sum(pages.map(({ head, body }) => head.length + body.length));
}

/** Writes the levels of lists, and gives their items in a row, with a null for a list that has none. */
function flattened({ field }: Leaf, lists: unknown[]): unknown[] {
  const [repetitions, definitions, items]: [number[], number[], unknown[]] = [[], [], []];
  const add = (repetition: number, definition: number, value: unknown): void => {
    repetitions.push(repetition);
    definitions.push(definition);
    items.push(value);
  };
  for (const list of lists as (Record<string, unknown>[] | null | undefined)[]) {
    if (!list?.length) add(0, list ? EMPTY_LIST : NO_LIST, null);
    list?.forEach((item, place) => {
      const value = field === undefined ? item : item[field];
      add(place === 0 ? 0 : 1, isPresent(value) ? ITEM : NULL_ITEM, value);
    });
  }
  writeLevels(Uint8Array.from(repetitions));
  writeLevels(Uint8Array.from(definitions));
  return items;
}

function writePresence(bounds: Int32Array): void {
  const present = new Uint8Array(bounds.length - 1);
  for (let place = 0; place < present.length; place++) present[place] = bounds[place] === bounds[place + 1] ? 0 : 1;
  writeLevels(present);
}

/** As runs of equal levels: twice a run's length, then its level. */
function writeLevels(each: Uint8Array): void {
  const sized = levels.beginSized();
  for (let start = 0, end = 0; start < each.length; start = end) {
    const level = each[start] as number;
    while (++end < each.length && each[end] === level);
    levels.varint((end - start) * 2);
    levels.byte(level);
  }
  levels.endSized(sized);
}

/** Value n lies between bounds n and n + 1, where a null has no bytes. */
function writeValues({ physical }: Leaf, values: unknown[]): Int32Array {
  const start = out.length;
  const bounds = new Int32Array(values.length + 1);
  for (let place = 0; place < values.length; place++) {
    const value = values[place];
    if (isPresent(value)) {
      if (physical !== Physical.bytes) writeNumber(physical, value as number | bigint);
      else if (place > 0 && value === values[place - 1])
        out.bytes(out.view, start + (bounds[place - 1] as number), out.length);
      else out.sizedText(value);
    }
    bounds[place + 1] = out.length - start;
  }
  return bounds;
}

function writeNumber(physical: Physical, value: number | bigint): void {
  if (physical === Physical.int64) out.int64(value);
  else if (physical === Physical.int32) out.int32(value as number);
  else out.double(value as number);
}

function writeBits(values: unknown[]): Int32Array {
  const bounds = new Int32Array(values.length + 1);
  let [count, byte] = [0, 0];
  for (let place = 0; place < values.length; place++) {
    if (isPresent(values[place])) {
      byte |= (values[place] ? 1 : 0) << (count % 8);
      if (++count % 8 === 0) {
        out.byte(byte);
        byte = 0;
      }
    }
    bounds[place + 1] = count;
  }
  if (count % 8 > 0) out.byte(byte);
  return bounds;
}
