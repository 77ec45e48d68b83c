import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { toJson } from "../../src/model/json.ts";
import { blankSpan } from "../../src/model/span.ts";
import { Database } from "../../src/store/duckdb.ts";
import { readParquetSql } from "../../src/store/layout.ts";
import { parquetFile } from "../../src/store/parquet/file.ts";
import { pagesOf } from "../../src/store/parquet/pages.ts";
import { type Columns, leavesOf, sqlTypeOf } from "../../src/store/parquet/schema.ts";
import { revisionDigests } from "../../src/store/revision-digest.ts";
import { workspaceWith } from "../support/facts.ts";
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
    document: maybe(fc.jsonValue()),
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
          document: given.document === null ? null : toJson(given.document),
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

test("JSON has the bytes of its text, wherever a character that needs escaping stands", () => {
  const awkward = fc.constantFrom(
    '"',
    "\\",
    "\n",
    "\0",
    "\x1f",
    " ",
    "!",
    "#",
    "]",
    "\x7f",
    "é",
    "¢",
    "😀",
    "\ud800",
    "a".repeat(70),
  );
  const text = fc.string({ unit: awkward, maxLength: 12 });
  const value = fc.oneof(text, text, fc.double(), fc.jsonValue(), fc.constant(undefined));
  const map = fc.dictionary(fc.oneof(text, fc.constantFrom("__proto__", "7")), value);
  fc.assert(
    fc.property(fc.oneof(map, map, fc.array(text)), (document) => {
      const [{ body }] = pagesOf(leavesOf({ document: "json" }), { document: [document, document] });
      const expected = Buffer.from(toJson(document));
      const sized = Buffer.concat([new Uint8Array(Uint32Array.of(expected.length).buffer), expected]);
      expect(body.toString("latin1")).toBe(sized.toString("latin1").repeat(2));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

function digestsOf(values: Record<string, unknown[]>) {
  const fields = Object.values(values).map((texts) => ({ type: "text" as const, values: texts }));
  return revisionDigests(fields, new Array(fields[0].values.length).fill(0));
}

test("a digest tells where one value ends and the next begins, and does not depend on the rows around it", () => {
  const [first, second] = [
    ["ab", "a", "", null, "ab", "ab", null],
    ["", "b", "ab", "ab", null, "", null],
  ];
  const digests = digestsOf({ first, second });
  expect(digests.map((digest) => digests.indexOf(digest))).toEqual([0, 1, 2, 3, 4, 0, 6]);
});

test("both halves of the digest spread like random numbers, also for ids that count up and content that repeats", {
  tags: "slow",
}, () => {
  const count = 400_000;
  const column = (text) => Array.from({ length: count }, (_, n) => text(n));
  const digests = digestsOf({
    trace: column((n) => `t${n >> 4}`),
    span: column((n) => `s${n & 15}`),
    content: column((n) => `content ${n % 3}`),
  });
  const collisions = (values) => count - new Set(values).size;
  expect(collisions(digests.map(String))).toBe(0);
  // Chance alone gives count² / 2³³, which is 19.
  for (const shift of [0n, 16n, 32n])
    expect(collisions(digests.map((digest) => Number(BigInt.asIntN(32, digest >> shift))))).toBeLessThan(40);
});

test("a span has the digest, size and row id under which existing stores hold it", async () => {
  const full = {
    ...blankSpan("otlp", "t1", "s2"),
    ...{ parent_span_id: "s1", name: "é", kind: 3, status: "error", status_message: "half \ud83d" },
    ...{ start_ns: 1772323200000000001n, end_ns: 1772323201000000000n, stated_duration_ms: 1.5 },
    ...{ scope_name: "http", scope_version: "", trace_is_inferred: true, modified_ms: 1000 },
    attributes: { prompt: 'say "hi"\n'.repeat(50), tokens: 7, nested: [{ a: null }] },
    resource: { "service.name": "shop" },
    events: [{ name: "retry", time_unix_nano: null, attributes: {} }],
  };
  const { store } = await workspaceWith([blankSpan("otlp", "t1", "s1"), full]);
  expect(await store.query("select digest, size, row_id from internal.stored_spans order by span_id")).toEqual([
    { digest: "2653397270415181284", size: 6, row_id: "2653397270415181284" },
    { digest: "8100340542673684184", size: 714, row_id: "8100340542673682696" },
  ]);
});
