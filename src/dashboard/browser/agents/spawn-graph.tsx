import type { JSX } from "preact";
import type { StatsRow } from "../../../analysis/stats.ts";
import { oneLine } from "../../../text/escape.ts";
import { integer, percent, plural } from "../../../text/format.ts";
import type { Answer } from "../../queries.ts";
import { linkTo } from "../data/place.ts";
import { Empty } from "../parts/layout.tsx";
import { MARGIN, NODE } from "./graph-grid.ts";
import { type GraphEdge, type GraphNode, layOut } from "./graph-layout.ts";
import { callsOfPair } from "./links.ts";

const MOST_PAIRS = 60;
const VERDICTS = ["allowed", "unknown", "violation"];

export function SpawnGraph({ tiers, pairs, rows }: Answer<"spawns"> & { rows: StatsRow[] }): JSX.Element {
  const linked = pairs.filter(({ parent_agent }) => parent_agent !== null);
  if (linked.length === 0) return <Empty>No agent here spawned another.</Empty>;
  const drawn = linked
    .toSorted((a, b) => Number(b.verdict === "violation") - Number(a.verdict === "violation"))
    .slice(0, MOST_PAIRS);
  // Violations are painted last, so that nothing covers them.
  const byVerdict = drawn.toSorted((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict));
  const { width, height, lanes, nodes, edges } = layOut(byVerdict, tiers);
  return (
    <>
      <div class="scrolls graph">
        <svg viewBox={`0 0 ${width} ${height}`} style={{ minWidth: `${width * 0.72}px`, maxWidth: `${width}px` }}>
          <title>Who spawns whom</title>
          {VERDICTS.map((verdict) => (
            <marker key={verdict} id={verdict} class={verdict} markerUnits="userSpaceOnUse" {...ARROW}>
              <path d="M0 0L8 4L0 8z" />
            </marker>
          ))}
          {lanes.map((lane) => (
            <g key={lane.tier} class="lane">
              <rect
                x={lane.x + MARGIN.x - 16}
                y={8}
                width={lane.width - 2 * (MARGIN.x - 16)}
                height={height - 12}
                rx={10}
              />
              <text x={lane.x + MARGIN.x} y={30}>
                {oneLine(lane.tier ?? "no tier", 24)}
              </text>
            </g>
          ))}
          {edges.map((edge) => (
            <Edge key={edge.path + edge.pair.verdict} {...edge} />
          ))}
          {nodes.map((node) => (
            <Agent key={`${node.x} ${node.y}`} {...node} row={rows.find(({ name }) => name === node.agent)} />
          ))}
        </svg>
      </div>
      {linked.length > drawn.length && (
        <footer class="muted">
          {MOST_PAIRS} of {integer(linked.length)} pairs are drawn: violations first, then the busiest.
        </footer>
      )}
    </>
  );
}

const ARROW = { markerWidth: 8, markerHeight: 8, refX: 8, refY: 4, orient: "auto" };

function Edge({ pair, path, label: { x, y } }: GraphEdge): JSX.Element {
  const { parent_agent, agent, verdict, rule, calls, handoffs } = pair;
  const label =
    verdict === "violation"
      ? plural(calls, "violation")
      : handoffs === calls
        ? plural(calls, "handoff")
        : integer(calls);
  const byHandoff = handoffs > 0 ? ` (${integer(handoffs)} by handoff)` : "";
  const width = label.length * 6.4 + 14;
  return (
    <a class={`edge ${verdict}`} href={callsOfPair(pair)}>
      <title>{`${parent_agent} → ${agent}: ${plural(calls, "call")}${byHandoff}, ${rule ?? verdict}`}</title>
      <path d={path} marker-end={`url(#${verdict})`} />
      <rect x={x - width / 2} y={y - 9} width={width} height={18} rx={9} />
      <text x={x} y={y + 4}>
        {label}
      </text>
    </a>
  );
}

function Agent({ agent, x, y, row }: GraphNode & { row?: StatsRow }): JSX.Element {
  return (
    <a class="agent" href={linkTo("traces", { of: "calls", name: agent })}>
      <title>{agent}</title>
      <rect x={x} y={y} {...NODE} rx={8} />
      <text x={x + 12} y={y + 19}>
        {oneLine(agent, 24)}
      </text>
      <text x={x + 12} y={y + 35} class="figures">
        {row && `${plural(row.calls, "call")} · ${percent(row.success_rate)} success`}
      </text>
    </a>
  );
}
