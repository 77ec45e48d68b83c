import type { Labels } from "../model/labels.ts";
import type { RunRecord } from "../model/run.ts";
import type { Span } from "../model/span.ts";
import type { Columns, ColumnType } from "./parquet/schema.ts";

export type FactKind = "spans" | "runs";

/** What a source gave. These columns are the facts, and all else can be rebuilt from them. */
export const RAW_SPAN_COLUMNS: Record<keyof Span, ColumnType> = {
  trace_id: "varchar",
  span_id: "varchar",
  parent_span_id: "varchar",
  name: "varchar",
  kind: "utinyint",
  start_ns: "bigint",
  end_ns: "bigint",
  stated_duration_ms: "double",
  status: "varchar",
  status_message: "varchar",
  attributes: "json",
  resource: "json",
  scope_name: "varchar",
  scope_version: "varchar",
  events: "json",
  links: "json",
  source: "varchar",
  stage: "utinyint",
  trace_is_inferred: "boolean",
  modified_ms: "bigint",
  is_retracted: "boolean",
};

export const LABEL_COLUMNS: Record<keyof Labels, ColumnType> = {
  role: "varchar",
  shape: "varchar",
  parent_role: "varchar",
  label: "varchar",
  spawned_agent: "varchar",
  handoff_to: "varchar",
  handed_by: "varchar",
  stated_agent: "varchar",
  service: "varchar",
  session_id: "varchar",
  echo_of: "varchar",
  outcome: "varchar",
  is_presumed: "boolean",
  error_message: "varchar",
  parent_outcome: "varchar",
  model: "varchar",
  input_tokens: "bigint",
  output_tokens: "bigint",
  cache_read_tokens: "bigint",
  cache_write_tokens: "bigint",
  cost_usd: "double",
  task: "varchar",
  task_type: "varchar",
  stated_tier: "varchar",
  validation_status: "varchar",
  files: ["varchar"],
  run: "json",
};

export const COMPUTED_SPAN_COLUMNS = {
  /** Tells the revisions of a span apart. */
  digest: "ubigint",
  /** In bytes. Of two revisions that are otherwise equal, the fuller wins. */
  size: "integer",
  /** As the digest, but it also tells apart two saves of one content. */
  row_id: "ubigint",
  start_time: "timestamp",
  end_time: "timestamp",
  duration_ms: "double",
} satisfies Columns;

export const RUN_COLUMNS: Record<keyof RunRecord, ColumnType> = {
  run_key: "varchar",
  id: "varchar",
  task: "varchar",
  task_id: "varchar",
  task_type: "varchar",
  outcome: "varchar",
  timestamp: "timestamp",
  duration_seconds: "double",
  agent: "varchar",
  model: "varchar",
  tags: ["varchar"],
  tools_used: ["varchar"],
  tool_errors: [{ tool: "varchar", text: "varchar", step: "bigint" }],
  files_touched: ["varchar"],
  tests_passed: "boolean",
  lint_passed: "boolean",
  error_message: "varchar",
  cost_usd: "double",
  metadata: "json",
  trace_id: "varchar",
  session_id: "varchar",
  source: "varchar",
  extra: "json",
  created_at: "timestamp",
};

export const FACT_COLUMNS: Record<FactKind, Columns> = {
  spans: { ...RAW_SPAN_COLUMNS, ...LABEL_COLUMNS, ...COMPUTED_SPAN_COLUMNS },
  runs: RUN_COLUMNS,
};
