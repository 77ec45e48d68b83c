import type { TraceSummary } from "../../analysis/recent-traces.ts";
import { dollars, duration, integer, moment } from "../../text/format.ts";
import { type Column, paint, paragraphs, table } from "../layout.ts";

export function tracesText(traces: TraceSummary[]): string {
  if (traces.length === 0) return "No traces match.";
  const figure = (title: string, cell: (row: TraceSummary) => string): Column<TraceSummary> => ({
    title,
    cell,
    align: "right",
  });
  const columns: (Column<TraceSummary> | false)[] = [
    { title: "Trace", cell: (row) => row.trace_id, style: () => "cyan" },
    { title: "Started (UTC)", cell: (row) => moment(row.start_time) },
    { title: "Root", cell: (row) => row.root_name, width: 36 },
    figure("Took", (row) => duration(row.duration_ms)),
    figure("Spans", (row) => integer(row.spans)),
    figure("Agents", (row) => integer(row.agent_calls)),
    { ...figure("Errors", (row) => integer(row.failed_spans)), style: (row) => (row.failed_spans > 0 ? "red" : "dim") },
    traces.some((row) => row.cost_usd !== null) && figure("Cost", (row) => dollars(row.cost_usd)),
    { title: "", cell: flawOf, style: () => "yellow" },
  ];
  return paragraphs(
    table(
      traces,
      columns.filter((column) => column !== false),
    ),
    paint("dim", "`spanloop tree <id>` shows one; the start of an id is enough."),
  );
}

function flawOf({ orphans, looped_spans }: TraceSummary): string {
  return [orphans > 0 && "incomplete", looped_spans > 0 && "cycle"].filter(Boolean).join(", ");
}
