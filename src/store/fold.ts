import { sum } from "../statistics/summaries.ts";
import { allEnded } from "../system/all-ended.ts";
import { type ColdQueries, writeColdFiles } from "./cold-writer.ts";
import type { Database } from "./duckdb.ts";
import { coldRowsSql, coldViewName, hotRowsSql, WITH_PLACES } from "./file-views.ts";
import type { HotFile } from "./hot-files.ts";
import { type Layout, readParquetSql } from "./layout.ts";
import type { ColdFile } from "./manifest.ts";
import { sqlTypeOf } from "./parquet/schema.ts";
import { type Model, statementOf, withInputs } from "./sql-models.ts";
import {
  COLD_KINDS,
  type ColdKind,
  FACT_KINDS,
  isFactKind,
  REPLACEABLE_KINDS,
  TABLES,
  type TableKind,
} from "./tables.ts";

/** The steps name the wider table first. DuckDB's estimates of their sizes would often have it build on that side. */
const JOIN_AS_WRITTEN = "set disabled_optimizers = 'join_order,build_side_probe_side'";

/** Hot files have many small pages, and DuckDB would ask the system for each. */
const READ_AHEAD = "set global prefetch_all_parquet_files = true";

/** Below this, planning an inline step for each of its readers costs more than storing its rows once. */
const SMALL_BYTES = 15_000_000;

const DERIVED_KINDS = REPLACEABLE_KINDS.filter((kind) => !isFactKind(kind));

/** A trace that only got copies has the version that it had, and keeps its rows. */
const TOMBSTONES = `select row_id as id, 'spans' as kind from beaten
  union all select version, unnest(['${DERIVED_KINDS.join("', '")}']) from reopened anti join fresh_traces using (version)`;

/**
 * Gives the cold files that hold `cold` and these hot files together. A span that is beaten gets a tombstone, and so
 * do the derived rows of each trace that changed, which are written again. The database must be new, and is left full.
 */
export async function fold(
  database: Database,
  layout: Layout,
  cold: ColdFile[],
  hot: HotFile[],
  epoch: number,
): Promise<ColdFile[]> {
  const isSmall = sum(hot.map(({ bytes }) => bytes)) < SMALL_BYTES;
  const created = new Set<Model>();
  const create = (...names: string[]): string[] =>
    withInputs(names).flatMap((model) => (created.has(model) ? [] : created.add(model) && statementOf(model, isSmall)));
  const write = (kinds: TableKind[], preparation: string[] = [], more: ColdQueries = {}): Promise<ColdFile[]> => {
    const queries = { ...Object.fromEntries(kinds.map((kind) => [kind, freshRowsSql(kind, epoch)])), ...more };
    const statements = [...preparation, ...create(...kinds.map((kind) => `fresh_${kind}`))];
    return database.session((session) => writeColdFiles(session, layout, queries, statements));
  };

  const waiting = FACT_KINDS.filter((kind) => hot.some((file) => file.kind === kind));
  const hotViews = waiting.map((kind) => {
    const paths = hot.filter((file) => file.kind === kind).map(({ path }) => path);
    return `create view hot_${kind} as ${hotRowsSql(readParquetSql(paths, WITH_PLACES))}`;
  });
  const hasSpans = waiting.includes("spans");
  const read = COLD_KINDS.filter((kind) => [...waiting, ...(hasSpans ? ["traces", "dead"] : [])].includes(kind));
  await database.run([READ_AHEAD, "create schema internal", ...coldViews(layout, cold, read), ...hotViews].join(";\n"));
  const records = waiting.filter((kind) => kind !== "spans");
  const files = records.length > 0 ? [...cold, ...(await write(records))] : cold;
  if (!hasSpans) return files;

  await database.session(async (session) => {
    const reopened = await session.query<{ epoch: number }>(
      [...create("reopened"), "select distinct unnest(span_epochs) as epoch from reopened"].join(";\n"),
    );
    // DuckDB would open each of the other files to skip it, and a fold would slow as the store grows.
    const needed = cold.filter(
      ({ epochs }) => !epochs || reopened.some(({ epoch }) => epoch >= epochs[0] && epoch <= epochs[1]),
    );
    await session.run([...coldViews(layout, needed, ["spans"]), ...create("losers")].join(";\n"));
  });
  // Side by side, each on the thread that calls DuckDB.
  const written = await allEnded([
    write(["spans"]),
    write(DERIVED_KINDS, [JOIN_AS_WRITTEN, ...create("beaten")], { dead: TOMBSTONES }),
  ]);
  return [...files, ...written.flat()];
}

/** With the columns of the list of tables, by name. */
function freshRowsSql(kind: TableKind, epoch: number): string {
  const columns = Object.entries(TABLES[kind].columns).map(
    ([name, type]) => `"${name}"::${sqlTypeOf(type)} as "${name}"`,
  );
  const ifChanged = isFactKind(kind) ? "" : "anti join reopened using (version)";
  return `select ${columns.join(", ")}, ${epoch}::integer as epoch from fresh_${kind} ${ifChanged}`;
}

function coldViews(layout: Layout, cold: ColdFile[], kinds: ColdKind[]): string[] {
  return kinds.map((kind) => `create or replace view ${coldViewName(kind)} as ${coldRowsSql(layout, kind, cold)}`);
}
