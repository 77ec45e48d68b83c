import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Database } from "../../src/store/duckdb.ts";
import { readParquetSql } from "../../src/store/layout.ts";
import { parquetFile } from "../../src/store/parquet/file.ts";
import { pagesOf } from "../../src/store/parquet/pages.ts";
import { type Columns, leavesOf, sqlTypeOf } from "../../src/store/parquet/schema.ts";
import { revisionDigest } from "../../src/store/revision-digest.ts";
import { scratch } from "../support/scratch.ts";

const COLUMNS: Columns = {
  flag: "boolean",
  small: "utinyint",
  count: "integer",
  signed: "bigint",
  unsigned: "ubigint",
  time: "timestamp",
  real: "double",
  text: "varchar",
  document: "json",
  words: ["varchar"],
  errors: [{ tool: "varchar", step: "bigint" }],
};

/** Gives the function that writes batches of rows as one file, and runs a query in which it is the table `written`. */
async function roundTrip() {
  const [path, database] = [join(scratch(), "file.parquet"), await Database.open()];
  onTestFinished(() => database.close());
  const batchOf = (rows) => {
    const values = Object.fromEntries(Object.keys(COLUMNS).map((name) => [name, rows.map((row) => row[name])]));
    return { rows: rows.length, pages: pagesOf(leavesOf(COLUMNS), values) };
  };
  return (batches, sql) => {
    writeFileSync(path, Buffer.concat(parquetFile(COLUMNS, batches.map(batchOf))));
    return database.session((session) => session.query(`with written as (from ${readParquetSql([path])}) ${sql}`));
  };
}

test("DuckDB reads back any rows, however they are split into batches", async () => {
  const read = await roundTrip();
  const maybe = (value) => fc.option(value, { freq: 3 });
  const text = fc.oneof(fc.string({ unit: "binary", maxLength: 90 }), fc.string({ maxLength: 90, size: "max" }));
  const row = fc.record({
    flag: maybe(fc.boolean()),
    small: maybe(fc.nat(255)),
    count: maybe(fc.integer()),
    signed: maybe(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)),
    unsigned: maybe(fc.bigInt(0n, 2n ** 64n - 1n)),
    time: maybe(fc.integer({ min: -(2 ** 52), max: 2 ** 52 })),
    real: maybe(fc.double({ noNaN: true, noDefaultInfinity: true })),
    text: maybe(text),
    document: maybe(fc.json()),
    words: maybe(fc.array(maybe(text), { maxLength: 4 })),
    errors: maybe(fc.array(fc.record({ tool: maybe(text), step: maybe(fc.integer()) }), { maxLength: 3 })),
  });
  const exactly = `select * replace (signed::varchar as signed, unsigned::varchar as unsigned, epoch_us(time) as time,
    document::varchar as document) from written`;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(row, { minLength: 1, maxLength: 40, size: "max" }), { maxLength: 4 }),
      async (batches) => {
        const expected = batches.flat().map((given) => ({
          ...given,
          signed: given.signed?.toString() ?? null,
          unsigned: given.unsigned?.toString() ?? null,
        }));
        expect(await read(batches, exactly)).toEqual(expected);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test("long runs of values and of nulls, and a list longer than DuckDB's vectors, are whole", async () => {
  const read = await roundTrip();
  const rows = Array.from({ length: 20_000 }, (_, n) => (n < 17_000 ? { count: n, flag: n % 3 === 0 } : {}));
  const sql =
    "select count(*) as rows, sum(count) as total, count_if(flag) as flags, max(len(words)) as words from written";
  expect(await read([rows, [{ words: new Array(5000).fill("w") }], rows], sql)).toEqual([
    { rows: 40_001, total: 17_000 * 16_999, flags: 2 * 5667, words: 5000 },
  ]);
});

test("a file without rows has the types that were asked for", async () => {
  const read = await roundTrip();
  const types = Object.entries(COLUMNS).map(
    ([name, type]) => `typeof(any_value("${name}")) = typeof(null::${sqlTypeOf(type)}) as "${name}"`,
  );
  expect(await read([], `select ${types} from written`)).toEqual([
    Object.fromEntries(Object.keys(COLUMNS).map((name) => [name, true])),
  ]);
});

test("what DuckDB could not take is made harmless", async () => {
  const read = await roundTrip();
  const odd = { text: "half \ud83d", real: Number.NaN, signed: 1.6, count: Number.POSITIVE_INFINITY };
  expect(await read([[odd]], "select text, real, signed, count from written")).toEqual([
    { text: "half \ufffd", real: null, signed: 2, count: null },
  ]);
});

test("both halves of the digest spread like random numbers, also for ids that count up and content that repeats", () => {
  const count = 400_000;
  const digests = Array.from({ length: count }, (_, n) => revisionDigest(`t${n >> 4} s${n & 15}`, `content ${n % 3}`));
  const collisions = (values) => count - new Set(values).size;
  expect(collisions(digests.map(String))).toBe(0);
  // Chance alone gives count² / 2³³, which is 19.
  for (const shift of [0n, 16n, 32n])
    expect(collisions(digests.map((digest) => Number(BigInt.asIntN(32, digest >> shift))))).toBeLessThan(40);
});
