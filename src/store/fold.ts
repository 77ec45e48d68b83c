import { allEnded } from "../system/all-ended.ts";
import { type ColdQueries, writeColdFiles } from "./cold-writer.ts";
import type { Database, Session } from "./duckdb.ts";
import { coldRowsSql, coldViewName, hotRowsSql, WITH_PLACES } from "./file-views.ts";
import type { HotFile } from "./hot-files.ts";
import { type Layout, readParquetSql } from "./layout.ts";
import { COLD_KINDS, type ColdFile } from "./manifest.ts";
import { STEP_MACROS, stepSql, stepsFor, viewStatements } from "./sql-files.ts";

export type FactFile = Pick<HotFile, "path" | "kind">;

/** The steps name the wider table first. DuckDB's estimates of their sizes would often have it build on that side. */
const JOIN_AS_WRITTEN = "set disabled_optimizers = 'join_order,build_side_probe_side'";

/** Hot files have many small pages, and DuckDB would ask the system for each. */
const READ_AHEAD = "set global prefetch_all_parquet_files = true";

/**
 * Gives the cold files that hold `cold` and these hot files together. A cold span never moves: one that is beaten goes
 * on the dead list, and so do the derived rows of each trace that changed, which are written again.
 * The database must be new, and is left full of tables.
 */
export async function fold(
  database: Database,
  layout: Layout,
  cold: ColdFile[],
  hot: FactFile[],
  epoch: number,
): Promise<ColdFile[]> {
  const write = (queries: ColdQueries, preparation: string[] = []): Promise<ColdFile[]> =>
    database.session((session) => writeColdFiles(session, layout, queries, preparation));
  const [hotRuns, hotSpans] = [hotViewStatement("runs", hot), hotViewStatement("spans", hot)];
  await database.session(async (session) => {
    const setup = [READ_AHEAD, ...coldViewStatements(layout, cold)];
    await (hotSpans ? rank(session, layout, cold, [...setup, hotSpans]) : session.run(setup.join(";\n")));
  });
  const runs = hotRuns ? await write({ runs: stepSql("fresh_runs") }, [hotRuns]) : [];
  if (!hotSpans) return [...cold, ...runs];

  const stamp = `${epoch}::integer as epoch`;
  const epochs = `list_distinct(list_append(span_epochs, ${epoch})) as span_epochs`;
  // A trace that only got copies has the version that it had, and keeps its rows.
  const ifChanged = "anti join reopened using (version)";
  // Side by side, each on the thread that calls DuckDB.
  const written = await allEnded([
    write({ spans: `select * exclude (place), ${stamp} from hot_spans anti join losers using (place)` }),
    write(
      {
        agents: `select *, ${stamp} from fresh_agents ${ifChanged}`,
        calls: `select *, ${stamp} from fresh_calls ${ifChanged}`,
        traces: `select * replace (${epochs}), ${stamp} from fresh_traces ${ifChanged}`,
        grams: "select * from fresh_grams",
        dead: `select row_id as id, 'spans' as kind from beaten
          union all select version, unnest(['agents', 'calls', 'traces']) from reopened anti join fresh_traces using (version)`,
      },
      [JOIN_AS_WRITTEN, ...stepStatements(["beaten", "fresh_grams"], ["losers"])],
    ),
  ]);
  return [...cold, ...runs, ...written.flat()];
}

/**
 * Runs the steps up to `losers`. The cold views are left with only the files that can hold a reopened trace:
 * DuckDB would open each of the others to skip it, and a fold would slow as the store grows.
 */
async function rank(session: Session, layout: Layout, cold: ColdFile[], setup: string[]): Promise<void> {
  const epochsSql = "select distinct unnest(list_append(span_epochs, epoch)) as epoch from reopened";
  const reopened = await session.query<{ epoch: number }>(
    [...setup, ...stepStatements(["reopened"]), epochsSql].join(";\n"),
  );
  const needed = cold.filter(
    ({ epochs }) => !epochs || reopened.some(({ epoch }) => epoch >= epochs[0] && epoch <= epochs[1]),
  );
  await session.run([...viewsOver(layout, needed), ...stepStatements(["losers"], ["reopened"])].join(";\n"));
}

/** Create the wanted steps and all that they read, but for what the steps that are `done` have created. */
function stepStatements(wanted: string[], done: string[] = []): string[] {
  const created = stepsFor(...done);
  return stepsFor(...wanted)
    .filter((step) => !created.includes(step))
    .map(({ name, sql, isInline }) => `create ${isInline ? "view" : "table"} ${name} as ${sql}`);
}

/** Of the view hot_spans or hot_runs, unless there is no such file. */
function hotViewStatement(kind: HotFile["kind"], hot: FactFile[]): string | null {
  const paths = hot.filter((file) => file.kind === kind).map(({ path }) => path);
  return paths.length === 0 ? null : `create view hot_${kind} as ${hotRowsSql(readParquetSql(paths, WITH_PLACES))}`;
}

/** Give the steps what they read, on a new database. */
export function coldViewStatements(layout: Layout, cold: ColdFile[]): string[] {
  return ["create schema internal", ...viewsOver(layout, cold), ...viewStatements(...STEP_MACROS)];
}

function viewsOver(layout: Layout, cold: ColdFile[]): string[] {
  return COLD_KINDS.map((kind) => `create or replace view ${coldViewName(kind)} as ${coldRowsSql(layout, kind, cold)}`);
}
