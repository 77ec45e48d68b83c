import type { Facts } from "../model/facts.ts";
import type { Database } from "./duckdb.ts";
import { noRowsSql } from "./file-views.ts";
import { type StoredSpan, spanOf } from "./rows.ts";
import { FACT_TABLES, type FactKind, namesOf } from "./tables.ts";

/**
 * The facts in Parquet files as their sources gave them, whichever release labelled them. `files` is a call of
 * read_parquet, and `bytes` tells about how much memory a piece takes.
 */
export async function* givenFacts(
  database: Database,
  kind: FactKind,
  files: string,
): AsyncIterable<Facts & { bytes: number }> {
  const { given } = FACT_TABLES[kind];
  const sizes = Object.keys(given).map((name) => `coalesce(strlen("${name}"::varchar), 0)`);
  const sql = `select ${namesOf(given)}, ${sizes.join(" + ")} as bytes from (from ${files} union all by name ${noRowsSql(given)})`;
  for await (const sized of database.stream<{ bytes: number }>(sql)) {
    let total = 0;
    const rows = sized.map(({ bytes, ...row }) => {
      total += bytes;
      return kind === "spans" ? spanOf(row as StoredSpan) : row;
    });
    yield { [kind]: rows, bytes: total };
  }
}
