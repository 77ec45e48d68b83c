// The views that name files. All other SQL reads these, and so holds no path.
import { join } from "node:path";
import { sqlText } from "../text/escape.ts";
import { FACT_COLUMNS, type FactKind } from "./columns.ts";
import { type Layout, literalPattern, padded, readParquetSql } from "./layout.ts";
import { COLD_KINDS, type ColdFile, type ColdKind, type Manifest } from "./manifest.ts";
import { sqlTypeOf } from "./parquet/schema.ts";

const BIGINTS = (...names: string[]): string => names.map((name) => `${name} bigint`).join(", ");
const TEXTS = (...names: string[]): string => names.map((name) => `${name} varchar`).join(", ");
const TOKENS = BIGINTS("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens");

const CALL = `version ubigint, ${TEXTS("trace_id", "span_id", "role", "name")}, start_time timestamp, end_time timestamp,
  ${BIGINTS("start_ns", "end_ns")}, duration_ms double,
  ${TEXTS("status", "outcome", "error_message", "service", "session_id", "source", "echo_of", "agent", "model")},
  ${TOKENS}, cost_usd double, ${TEXTS("parent_agent", "parent_agent_span_id")}`;

/** The columns of the derived files, in the order that their steps give them. */
const DERIVED_COLUMNS = {
  agents: `${CALL}, ${TEXTS("task", "task_type", "stated_tier", "validation_status", "parent_stated_tier")},
    depth bigint, edge varchar, gap varchar, is_run boolean, is_counted_late boolean, run json,
    run_outcome varchar, run_error varchar, run_duration_ms double, is_relayed boolean, answers_for ubigint,
    tools_used varchar[],
    tool_errors struct(tool varchar, text varchar, step bigint)[], files_touched varchar[], run_cost_usd double, epoch integer`,
  calls: `${CALL}, tool varchar, is_leaf boolean, sign varchar, sign_of varchar, epoch integer`,
  traces: `trace_id varchar, version ubigint, span_epochs integer[], head ubigint, start_time timestamp, end_time timestamp,
    duration_ms double,
    ${BIGINTS("spans", "roots", "orphans", "looped_spans", "max_depth", "error_spans", "agent_calls", "tool_calls", "llm_calls")},
    ${TOKENS}, cost_usd double, echo_of varchar, has_default_tiers boolean, ${TEXTS("root_name", "source", "service", "session_id")},
    epoch integer`,
  grams: `level varchar, steps varchar[], echo_of varchar, ${BIGINTS("occurrences", "traces", "successes", "failures")}`,
  dead: "id ubigint, kind varchar",
};

const factColumnsSql = (kind: FactKind): string =>
  Object.entries(FACT_COLUMNS[kind])
    .map(([name, type]) => `"${name}" ${sqlTypeOf(type)}`)
    .join(", ");

const COLD_COLUMNS: Record<ColdKind, string> = {
  spans: `${factColumnsSql("spans")}, epoch integer`,
  runs: factColumnsSql("runs"),
  ...DERIVED_COLUMNS,
};

const noRowsSql = (columns: string): string => `select unnest(null::struct(${columns})) where false`;

export function coldRowsSql(layout: Layout, kind: ColdKind, files: ColdFile[]): string {
  const paths = files.filter((file) => file.kind === kind).map(({ name }) => join(layout.cold, name));
  return paths.length === 0 ? noRowsSql(COLD_COLUMNS[kind]) : `select * from ${readParquetSql(paths)}`;
}

export function coldViewName(kind: ColdKind): string {
  return kind === "dead" ? "internal.dead" : `internal.cold_${kind}`;
}

/** `place` tells apart the copies of a row that was sent twice. */
export function hotRowsSql(files: string, condition = "true"): string {
  return `select * exclude (filename, file_row_number), hash(filename, file_row_number) as place from ${files} where ${condition}`;
}

/** Tells the views, for one connection, that no span waits for compaction. */
export const NO_BACKLOG = "set variable spanloop_has_no_backlog = true";

/** Tells the views, for one connection, that only this trace's rows will be asked for. */
export const onlyTraceSql = (traceId: string): string => `set variable spanloop_only_trace = ${sqlText(traceId)}`;

export const WITH_PLACES = ", filename = true, file_row_number = true";

/** An empty file that sorts first, so that the pattern of hot files always matches and DuckDB never opens a dead one. */
export function shapeFileOf(layout: Layout, kind: FactKind): string {
  return join(layout.hot, `0.${kind}.parquet`);
}

/** Statements that create or replace the views of one generation; without a manifest, those of an empty store. */
export function fileViewStatements(layout: Layout, manifest: Manifest | null): string[] {
  const guard = (rows: string): string => {
    if (!manifest) return rows;
    // Looked for before and after the files are listed: once it is gone, they may be gone too.
    const sentinel = `select * from read_csv(${sqlText(literalPattern(layout.sentinelOf(manifest.generation)))}, columns = {unused: 'varchar'}, auto_detect = false, hive_partitioning = false) where false`;
    return `select * exclude (unused) from ((${sentinel}) union all by name (${rows}) union all by name (${sentinel}))`;
  };
  const hotRows = (kind: FactKind): string => {
    if (!manifest)
      return hotRowsSql(`(${noRowsSql(`${factColumnsSql(kind)}, filename varchar, file_row_number bigint`)})`);
    const pattern = sqlText(join(literalPattern(layout.hot), `*.${kind}.parquet`));
    // A constant filter on the file name drops the files that are compacted already, without opening them.
    // It keeps the shape file, because some versions of DuckDB fail on a list of no files.
    const isLive = `parse_filename(filename) not between '00' and '${padded(manifest.watermark)}~'`;
    return hotRowsSql(`read_parquet(${pattern}, hive_partitioning = false${WITH_PLACES})`, isLive);
  };
  const folder = literalPattern(layout.root);
  return [
    // A view is planned when it is created, only to learn its columns.
    NO_BACKLOG,
    "create schema if not exists internal",
    ...COLD_KINDS.map(
      (kind) =>
        `create or replace view ${coldViewName(kind)} as ${guard(coldRowsSql(layout, kind, manifest?.files ?? []))}`,
    ),
    `create or replace view internal.hot_spans as ${guard(hotRows("spans"))}`,
    `create or replace view internal.hot_runs as ${guard(hotRows("runs"))}`,
    `create or replace view internal.saved_policy as select content from read_text(${sqlText(literalPattern(layout.policy))})`,
    // A line torn inside a character is not UTF-8, and read_text would refuse the whole file for it.
    `create or replace macro internal.journal_file(topic) as table
      select decode(content, 'replace') as content from read_blob(${sqlText(`${folder}/journal/`)} || topic || '.jsonl')`,
  ];
}
