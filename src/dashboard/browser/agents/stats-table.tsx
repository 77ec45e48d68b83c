import type { JSX } from "preact";
import type { Figures, Stats, StatsRow } from "../../../analysis/stats.ts";
import { dollars, duration, integer, interval, percent, UNKNOWN } from "../../../text/format.ts";
import type { Parameters } from "../../snapshot-format.ts";
import { linkTo } from "../data/place.ts";
import { IntervalBar } from "../parts/interval-bar.tsx";
import { Empty } from "../parts/layout.tsx";
import { type Column, Table } from "../parts/table.tsx";

export function StatsTable({ by, rows, total }: Stats): JSX.Element {
  if (rows.length === 0) return <Empty>There are no such calls here.</Empty>;
  const callsOf = ({ name }: StatsRow, filter: Parameters = {}): string =>
    linkTo("traces", { of: "calls", by, name: name ?? undefined, ...filter });
  /** No column for a figure that no row has. */
  const figure = (
    title: string,
    key: Exclude<keyof Figures, "success_interval">,
    format: (value: number | null) => string,
    filter?: Parameters,
  ): Column<StatsRow>[] => {
    const cell = (row: StatsRow): JSX.Element => (
      <a class={row[key] ? undefined : "muted"} href={callsOf(row, filter)}>
        {format(row[key])}
      </a>
    );
    return rows.some((row) => row[key] !== null) ? [{ title, kind: "number", value: (row) => row[key], cell }] : [];
  };
  const columns: Column<StatsRow>[] = [
    {
      title: by,
      kind: "wide",
      value: ({ name }) => name,
      cell: (row) => (
        <a class="name" href={callsOf(row)}>
          {row.name ?? "(unnamed)"}
        </a>
      ),
    },
    ...figure("Calls", "calls", integer),
    ...figure("Failures", "failures", integer, { outcome: "failure" }),
    ...(total.cancelled > 0 ? figure("Cancelled", "cancelled", integer, { outcome: "cancelled" }) : []),
    ...figure("Success", "success_rate", percent, { outcome: "success" }),
    { title: "95% interval", cell: SuccessInterval },
    ...figure("Validated", "validation_rate", percent),
    ...figure("P50", "p50_ms", duration, { order: "slowest" }),
    ...figure("P95", "p95_ms", duration, { order: "slowest" }),
    ...figure("Tokens in", "input_tokens", integer),
    ...figure("Tokens out", "output_tokens", integer),
    ...figure("Cost", "cost_usd", dollars, { order: "costliest" }),
  ];
  return <Table rows={rows} columns={columns} />;
}

function SuccessInterval({ success_rate, success_interval }: StatsRow): JSX.Element {
  if (success_rate === null || success_interval === null) return <span class="muted">{UNKNOWN}</span>;
  return (
    <span class="estimate muted">
      <IntervalBar value={success_rate} interval={success_interval} />
      {interval(success_interval)}
    </span>
  );
}
