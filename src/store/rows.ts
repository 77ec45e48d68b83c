// Facts as the rows of the store, and back.
import { digestOf } from "../model/ids.ts";
import { toJson } from "../model/json.ts";
import type { Labels } from "../model/labels.ts";
import type { RunRecord } from "../model/run.ts";
import { type Attributes, type Span, Stage } from "../model/span.ts";
import { MAX_TIME_NS, parseTimeNs } from "../model/time.ts";
import { type COMPUTED_SPAN_COLUMNS, LABEL_COLUMNS, RAW_SPAN_COLUMNS, RUN_COLUMNS } from "./columns.ts";
import { revisionDigest } from "./revision-digest.ts";

/** Each row's value, under the names of `FACT_COLUMNS`. */
export type ColumnValues = Record<string, unknown[]>;

export function spanValues(spans: Span[], label: (span: Span) => Labels): ColumnValues {
  const resources = new Map<Attributes, string>();
  const rows = spans.map((span) => {
    const resource = resources.get(span.resource) ?? toJson(span.resource);
    resources.set(span.resource, resource);
    return spanRow(span, resource);
  });
  const labels = spans.map(label);
  return {
    ...byColumn(rows, Object.keys(rows[0] ?? {})),
    ...byColumn(labels, Object.keys(LABEL_COLUMNS)),
    run: labels.map(({ run }) => run && toJson(run)),
  };
}

function byColumn(rows: object[], names: string[]): ColumnValues {
  return Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name as keyof object])]));
}

/** The digest takes every field of a span but `modified_ms` and `is_retracted`. */
function spanRow(span: Span, resource: string): Record<keyof Span | keyof typeof COMPUTED_SPAN_COLUMNS, unknown> {
  const { trace_id, span_id, parent_span_id, name, status, status_message, scope_name, scope_version, source, stage } =
    span;
  const { stated_duration_ms = null, trace_is_inferred = false, is_retracted = false } = span;
  const kind = Number.isInteger(span.kind) && span.kind >= 0 && span.kind <= 5 ? span.kind : 0;
  const [start_ns, end_ns] = [timeOf(span.start_ns), timeOf(span.end_ns)];
  const modified_ms = Math.floor(span.modified_ms || 0);
  const [attributes, events, links] = [toJson(span.attributes), listJson(span.events), listJson(span.links)];
  const digest = revisionDigest(
    `${trace_id} ${span_id}`,
    `${parent_span_id} ${kind} ${start_ns} ${end_ns} ${stated_duration_ms} ${status} ${source} ${stage} ${trace_is_inferred}
    ${scope_name} ${scope_version} ${name} ${status_message}${resource}${attributes}${events}${links}`,
  );
  return {
    trace_id,
    span_id,
    parent_span_id,
    name,
    kind,
    start_ns,
    end_ns,
    stated_duration_ms,
    status,
    status_message,
    attributes,
    resource,
    scope_name,
    scope_version,
    events,
    links,
    source,
    stage,
    trace_is_inferred,
    modified_ms,
    is_retracted,
    digest,
    size: Buffer.byteLength(attributes) + Buffer.byteLength(`${name}${events}${links}${status_message ?? ""}`),
    row_id: digest ^ BigInt(modified_ms * 2 + Number(is_retracted)),
    start_time: start_ns === null ? null : start_ns / 1000n,
    end_time: end_ns === null ? null : end_ns / 1000n,
    duration_ms:
      stage === Stage.announced || stage === Stage.pending ? null : durationOf(stated_duration_ms, start_ns, end_ns),
  };
}

const listJson = (list: unknown[]): string => (list.length === 0 ? "[]" : toJson(list));

/** OTLP allows times up to the year 2554, DuckDB's integers up to 2262. */
function timeOf(ns: bigint | null): bigint | null {
  return ns !== null && ns >= 0n && ns <= MAX_TIME_NS ? ns : null;
}

function durationOf(stated: number | null, start: bigint | null, end: bigint | null): number | null {
  if (stated !== null && Number.isFinite(stated) && stated >= 0) return stated;
  return start !== null && end !== null && end >= start ? Number(end - start) / 1e6 : null;
}

function runKeyOf({ run_key, source: _source, created_at: _createdAt, ...content }: RunRecord): string {
  return run_key ?? digestOf(content, 24);
}

/** `first` is the place of the first of these runs in their file. */
export function runValues(runs: RunRecord[], now: Date, first: number): ColumnValues {
  const microsOf = (time: string | null | undefined): bigint | null => {
    const ns = time ? parseTimeNs(time) : null;
    return ns === null ? null : ns / 1000n;
  };
  const rows = runs.map((run, place) => ({
    ...run,
    run_key: runKeyOf(run),
    timestamp: microsOf(run.timestamp),
    metadata: run.metadata === null ? null : toJson(run.metadata),
    extra: toJson(run.extra),
    // A microsecond apart, so that attempts without a timestamp keep the order of their file.
    created_at: microsOf(run.created_at) ?? BigInt(now.getTime()) * 1000n + BigInt(first + place),
  }));
  return byColumn(rows, Object.keys(RUN_COLUMNS));
}

export type StoredSpan = Omit<Span, "start_ns" | "end_ns"> & Record<"start_ns" | "end_ns", string | number | null>;

export const RAW_SPAN_SQL = Object.keys(RAW_SPAN_COLUMNS).join(", ");

export function spanOf(row: StoredSpan): Span {
  return {
    ...row,
    start_ns: row.start_ns === null ? null : BigInt(row.start_ns),
    end_ns: row.end_ns === null ? null : BigInt(row.end_ns),
  };
}
