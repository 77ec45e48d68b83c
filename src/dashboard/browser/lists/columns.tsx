import type { JSX } from "preact";
import type { ListedCall } from "../../../analysis/calls.ts";
import type { TraceSummary } from "../../../analysis/recent-traces.ts";
import type { ListedRun } from "../../../learning/list-runs.ts";
import { oneLine } from "../../../text/escape.ts";
import { dollars, duration, integer, moment, plural, UNKNOWN } from "../../../text/format.ts";
import { linkTo } from "../data/place.ts";
import { Badge, Outcome } from "../parts/badge.tsx";
import { shortId } from "../parts/evidence.tsx";
import type { Column } from "../parts/table.tsx";

const quiet = (text: string | null | undefined): JSX.Element => <span class="muted clip">{text || UNKNOWN}</span>;

function named(name: string, href: string, aside?: string | null): JSX.Element {
  return (
    <>
      <a class="name" href={href}>
        {oneLine(name, 160)}
      </a>
      {aside && <span class="muted aside">{oneLine(aside, 200)}</span>}
    </>
  );
}

export const TRACE_COLUMNS: Column<TraceSummary>[] = [
  { title: "Started", cell: ({ start_time }) => quiet(moment(start_time)) },
  {
    title: "Trace",
    kind: "wide",
    cell: ({ root_name, trace_id }) =>
      named(root_name ?? "(no root)", linkTo("trace", { id: trace_id }), shortId(trace_id)),
  },
  {
    title: "Faults",
    cell: ({ failed_spans, orphans }) => (
      <span class="samples">
        {failed_spans > 0 && <Badge word={plural(failed_spans, "error")} tone="bad" />}
        {orphans > 0 && <Badge word="incomplete" tone="warn" />}
      </span>
    ),
  },
  { title: "Service", cell: ({ service }) => quiet(service) },
  { title: "Agents", kind: "number", cell: ({ agent_calls }) => integer(agent_calls) },
  { title: "Spans", kind: "number", cell: ({ spans }) => integer(spans) },
  { title: "Duration", kind: "number", cell: ({ duration_ms }) => duration(duration_ms) },
  { title: "Cost", kind: "number", cell: ({ cost_usd }) => dollars(cost_usd) },
];

export const RUN_COLUMNS: Column<ListedRun>[] = [
  { title: "Started", cell: ({ timestamp }) => quiet(moment(timestamp)) },
  {
    title: "Task",
    kind: "wide",
    cell: ({ id, task, trace_id, error_message }) =>
      named(
        task || id,
        trace_id ? linkTo("trace", { id: trace_id }) : linkTo("traces", { of: "runs", id }),
        error_message,
      ),
  },
  { title: "Agent", cell: ({ agent }) => quiet(agent) },
  { title: "Outcome", cell: ({ outcome }) => <Outcome word={outcome} /> },
  { title: "Basis", cell: ({ outcome_basis }) => quiet(outcome_basis) },
  { title: "Duration", kind: "number", cell: ({ duration_seconds: seconds }) => duration(seconds && seconds * 1000) },
  { title: "Cost", kind: "number", cell: ({ cost_usd }) => dollars(cost_usd) },
];

export const CALL_COLUMNS: Column<ListedCall>[] = [
  { title: "Started", cell: ({ start_time }) => quiet(moment(start_time)) },
  {
    title: "Call",
    kind: "wide",
    cell: ({ name, trace_id, span_id, task, error_message }) =>
      named(name ?? "(unnamed)", linkTo("trace", { id: trace_id, span: span_id }), error_message ?? task),
  },
  {
    title: "Caller",
    cell: ({ caller, verdict }) => (
      <span class="samples">
        {quiet(caller)}
        {verdict === "violation" && <Badge word={verdict} />}
      </span>
    ),
  },
  { title: "Outcome", cell: ({ outcome }) => <Outcome word={outcome} /> },
  { title: "Duration", kind: "number", cell: ({ duration_ms }) => duration(duration_ms) },
  { title: "Cost", kind: "number", cell: ({ cost_usd }) => dollars(cost_usd) },
];
