import { conditionOf, type Filter } from "../analysis/filter.ts";
import type { Verdict } from "../model/spawn-rule.ts";
import { sum } from "../statistics/summaries.ts";
import type { Workspace } from "../store/workspace.ts";

export interface BlockedPair {
  /** Null when the trace does not say who it was. */
  parent: string | null;
  child: string;
  parent_tier: string | null;
  child_tier: string | null;
  verdict: Verdict;
  rule: string | null;
  calls: number;
  /** The calls that were handoffs. */
  handoffs: number;
  /** The calls that ran and succeeded: work that the policy would have cost. */
  successes: number;
  trace_ids: string[];
}

export interface Backtest {
  spawns: number;
  blocked: number;
  unknown: number;
  pairs: BlockedPair[];
}

/** What the guard would have refused among the stored spawns, under the workspace's policy. */
export async function backtestGuard(
  { store, project }: Workspace,
  { strict = project.settings.strict, ...filter }: Filter & { strict?: boolean } = {},
): Promise<Backtest> {
  const { sql, parameters } = conditionOf(filter);
  const all = await store.query<BlockedPair>(
    `select
       parent_agent as parent, agent as child, parent_tier, tier as child_tier, verdict, rule, count(*) as calls,
       count(*) filter (edge = 'handoff') as handoffs,
       count(*) filter (outcome = 'success') as successes, list_sort(list_distinct(min(trace_id, 10))) as trace_ids
     from internal.spawn_calls
     where ${sql}
     group by all
     order by calls desc, parent, child`,
    parameters,
  );
  const pairs = all.filter(({ verdict }) => verdict === "violation" || (strict && verdict === "unknown"));
  const callsOf = (some: BlockedPair[]): number => sum(some.map(({ calls }) => calls));
  const unknown = callsOf(all.filter(({ verdict }) => verdict === "unknown"));
  return { spawns: callsOf(all), blocked: callsOf(pairs), unknown, pairs };
}
