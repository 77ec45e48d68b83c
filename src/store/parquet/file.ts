// A Parquet file for a short life: one row group, no dictionaries, no statistics and no compression.
import { sum } from "../../statistics/summaries.ts";
import { ByteWriter } from "./byte-writer.ts";
import { bytesOf, type Page, PLAIN, RUN_LENGTH } from "./pages.ts";
import { type Columns, leavesOf, schemaElementsOf } from "./schema.ts";
import { writeStruct } from "./thrift.ts";

/** Some rows, as one page for each leaf of the columns. */
export interface Batch {
  rows: number;
  pages: Page[];
}

const MAGIC = "PAR1";
const UNCOMPRESSED = 0;

/** The bytes of the file, in parts. */
export function parquetFile(columns: Columns, batches: Batch[]): Buffer[] {
  const parts: Buffer[] = [Buffer.from(MAGIC)];
  let offset = BigInt(MAGIC.length);
  const chunks = leavesOf(columns).map(({ physical, path }, place) => {
    const pages = batches.map((batch) => batch.pages[place] as Page);
    const start = offset;
    const size = BigInt(bytesOf(pages));
    const values = BigInt(sum(pages.map(({ valueCount }) => valueCount)));
    for (const { head, body } of pages) parts.push(head, body);
    offset += size;
    const metadata = {
      1: physical,
      2: [PLAIN, RUN_LENGTH],
      3: path,
      4: UNCOMPRESSED,
      5: values,
      6: size,
      7: size,
      9: start,
    };
    return { 2: 0n, 3: metadata };
  });
  const rows = BigInt(sum(batches.map((batch) => batch.rows)));
  const rowGroups = rows > 0n ? [{ 1: chunks, 2: offset - BigInt(MAGIC.length), 3: rows }] : [];
  const footer = new ByteWriter();
  writeStruct(footer, { 1: 1, 2: schemaElementsOf(columns), 3: rows, 4: rowGroups, 6: "spanloop" });
  footer.int32(footer.length);
  footer.text(MAGIC);
  return [...parts, footer.copy()];
}
