import { type Denial, denialOf } from "../../journal/denials.ts";
import type { Stamped } from "../../journal/journal.ts";
import type { Edge, Gap, Verdict } from "../../model/spawn-rule.ts";
import type { Store } from "../../store/store.ts";
import { IS_TRACED } from "../figures.ts";
import { type Condition, conditionOf, type Filter } from "../filter.ts";

interface Sides {
  /** Null when the trace does not say who it was. */
  parent_agent: string | null;
  parent_tier: string | null;
  agent: string;
  tier: string | null;
  verdict: Verdict;
  rule: string | null;
}

/** All the spawns of one agent by another that got one verdict. */
export interface SpawnPair extends Sides {
  /** False when the ancestors end at a missing span or form a cycle. */
  is_traced: boolean;
  gap: Gap | null;
  /** The tool that delegated, where no agent was seen. */
  tool: string | null;
  calls: number;
  /** The calls that were handoffs. */
  handoffs: number;
  /** One trace that shows it. */
  trace_id: string;
}

/** One agent call under another. */
export interface Spawn extends Sides {
  trace_id: string;
  span_id: string;
  session_id: string | null;
  start_time: string | null;
  edge: Edge;
  parent_tier_origin: string | null;
  tier_origin: string | null;
}

export interface DeniedSpawn extends Spawn {
  denied_at: string;
  denied_by: Denial["via"];
  denied_for: string;
}

const SIDES = "parent_agent, parent_tier, agent, tier, verdict, rule";
const SPAWN = `trace_id, span_id, session_id, start_time, ${SIDES}, edge, parent_tier_origin, tier_origin`;
const TIME_ORDER = "coalesce(start_time, '-infinity'), trace_id, span_id";
/** The most that DuckDB's arg_max keeps. */
const MOST_LISTED = 999_999;

/** An agent answers for the spawns that it makes, as well as for its own. */
function spawnConditionOf({ agent, ...rest }: Filter): Condition {
  const { sql, parameters } = conditionOf(rest);
  if (agent === undefined) return { sql, parameters };
  return { sql: `${sql} and $agent in (agent, parent_agent)`, parameters: { ...parameters, agent } };
}

export interface JudgedSpawns {
  pairs: SpawnPair[];
  /** The latest, oldest first. */
  violations: Spawn[];
}

/** Counts and examples come from one reading, so they agree while spans arrive. */
export async function judgedSpawns(
  store: Store,
  { verdict, ...filter }: Filter & { verdict?: Verdict },
  limit = 0,
): Promise<JudgedSpawns> {
  const { sql, parameters } = spawnConditionOf(filter);
  const listed = Math.min(limit, MOST_LISTED);
  const isListed = listed > 0 ? "verdict = 'violation'" : "false";
  const [judged] = await store.query<JudgedSpawns>(
    `with pairs as materialized (
       select ${SIDES}, ${IS_TRACED} as is_traced, gap, tool,
         count(*) as calls, count(if(edge = 'handoff', 1, null)) as handoffs, max(trace_id) as trace_id,
         arg_max(struct_pack(${SPAWN}), if(${isListed}, (${TIME_ORDER}), null), ${Math.max(listed, 1)}) filter (${isListed}) as violations
       from internal.spawn_calls
       where ${sql} and ${verdict ? `verdict = '${verdict}'` : "true"}
       group by all
     ),
     latest as (from (select unnest(violations, recursive := true) from pairs) order by (${TIME_ORDER}) desc limit ${listed})
     select
       (select coalesce(list(struct_pack(${SIDES}, is_traced, gap, tool, calls, handoffs, trace_id) order by calls desc, ${SIDES}, gap, tool), []) from pairs) as pairs,
       (select coalesce(list(latest order by ${TIME_ORDER}), []) from latest) as violations`,
    parameters,
  );
  return judged as JudgedSpawns;
}

/** The spawns that the guard refused and that ran anyway. One that the policy has come to allow is forgiven. */
export async function deniedSpawns(store: Store, filter: Filter, denials: Stamped<Denial>[]): Promise<DeniedSpawn[]> {
  if (denials.length === 0) return [];
  const { sql, parameters } = spawnConditionOf(filter);
  const suspects = await store.query<Spawn>(
    `select ${SPAWN}
     from agent_calls
     where verdict <> 'allowed' and agent in (select unnest($children::varchar[]))
       and start_time >= date_trunc('second', $first::timestamp) and ${sql}
     order by start_time, trace_id, span_id`,
    {
      ...parameters,
      children: [...new Set(denials.map(({ child }) => child))],
      first: denials.map(({ at }) => at).sort()[0] ?? null,
    },
  );
  return suspects.flatMap((spawn) => {
    const denial = denialOf(spawn, denials);
    return denial ? { ...spawn, denied_at: denial.at, denied_by: denial.via, denied_for: denial.rule } : [];
  });
}
