import { learnedFrom } from "../../learning/runs.ts";
import { IS_JUDGED, OUTCOME_BASES, type OutcomeBasis } from "../../model/run.ts";
import { groupBy, sum } from "../../statistics/summaries.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { TrackRecord } from "./choose.ts";

/** The judged runs and agent calls, at any depth, that are alike in all that routing looks at. */
export interface Attempts extends Required<Omit<TrackRecord, "type">> {
  parent_agent: string | null;
  /** Whether the agent takes over tasks that another has just done well, as a tester or a reviewer does. */
  is_later_step: boolean;
  task_type: string | null;
  tags: string[];
  basis: OutcomeBasis;
  /** Whether they are among the runs whose keys were given. */
  is_similar: boolean;
  run_ids: string[];
  trace_ids: string[];
}

/** The runs on one type of task, set beside those on all others. */
export interface Comparison {
  records: TrackRecord[];
  /** The agents that do such tasks, or any tasks when none has done one. */
  pool: string[];
  basis: OutcomeBasis | null;
  /** The attempts at this type. */
  alike: Attempts[];
}

/** The type, in a comparison's records, of the tasks like the one at hand. */
export const THIS_TYPE = "this";

const TYPE_TAG = /^type:/i;

/** A stronger basis of outcomes is used once it has this many runs, even when a weaker one has more. */
const ENOUGH_RUNS = 20;

/** A rival also starts first, at the same time, or after a failure. A later step nearly never does. */
const LATER_STEP_SHARE = 0.95;

export async function attemptsOf({ store }: Workspace, similarRunKeys: string[] = []): Promise<Attempts[]> {
  if (!store.exists) return [];
  const { table, isRecent } = await learnedFrom(store);
  return store.query<Attempts>(
    `with calls as (
       select
         trace_id, span_id, agent, parent_agent,
         parent_agent is not null
           and lag(outcome) over siblings = 'success'
           and lag(agent) over siblings <> agent
           and lag(coalesce(task_type, task)) over siblings = coalesce(task_type, task)
           and lag(start_time + (end_time - start_time) / 2) over siblings <= start_time as takes_over
       from agent_calls
       where ${isRecent}
       window siblings as (partition by trace_id, parent_agent_span_id order by start_time, end_time)
     ),
     judged as (
       select
         run.*, call.parent_agent,
         avg((takes_over is true)::int) over (partition by run.agent) >= ${LATER_STEP_SHARE} as is_later_step
       from ${table} as run
       left join calls as call on run.trace_id = call.trace_id and run.span_id = call.span_id
       where run.agent is not null and run.${IS_JUDGED}
     )
     select
       run.agent, parent_agent, run.task_type, list_sort(run.tags) as tags, outcome_basis as basis,
       run_key in (select unnest($keys::varchar[])) as is_similar, is_later_step,
       count(*) as runs,
       count(*) filter (run.outcome = 'success') as successes,
       -- Harnesses write 0 where they do not know the cost.
       count(*) filter (run.cost_usd > 0) as costed_runs,
       coalesce(sum(run.cost_usd) filter (run.cost_usd > 0), 0) as cost_usd,
       coalesce(list(duration_seconds * 1000) filter (duration_seconds is not null), []) as durations_ms,
       min(run.id, 3) as run_ids,
       coalesce(min(run.trace_id, 3), []) as trace_ids
     from judged as run
     group by all
     order by 1, 2, 3, 4, 5, 6`,
    { keys: similarRunKeys },
  );
}

/** A run's task_type, else its tag `type:<name>`. */
export function namedTypeOf({ task_type, tags }: Attempts): string | null {
  return task_type ?? tags.find((tag) => TYPE_TAG.test(tag))?.replace(TYPE_TAG, "") ?? null;
}

/** Where a run names no type, each of its tags stands for one. */
export function typesOf(attempts: Attempts): string[] {
  const named = namedTypeOf(attempts);
  return named ? [named] : attempts.tags;
}

export function isSameType(a: string, b: string): boolean {
  const plain = (name: string): string => name.trim().replace(TYPE_TAG, "").toLowerCase();
  return plain(a) === plain(b);
}

/** `among` are the agents to be compared, whose runs decide the basis. The default is all. */
export function compare(
  history: readonly Attempts[],
  isAlike: (attempts: Attempts) => boolean,
  among?: readonly string[],
): Comparison {
  const matching = new Set(history.filter(isAlike));
  const theirs = history.filter(({ agent }) => among?.includes(agent) ?? true);
  const basis = basisOf(theirs.filter((attempts) => matching.has(attempts))) ?? basisOf(theirs);
  const comparable = history.filter((attempts) => attempts.basis === basis);
  const alike = comparable.filter((attempts) => matching.has(attempts));
  const typeOf = (attempts: Attempts): string =>
    matching.has(attempts) ? THIS_TYPE : JSON.stringify(typesOf(attempts));
  const records = [...groupBy(comparable, ({ agent }) => agent)].flatMap(([agent, own]) =>
    [...groupBy(own, typeOf)].map(([type, parts]) => ({
      agent,
      type,
      runs: runsOf(parts),
      successes: sum(parts.map(({ successes }) => successes)),
      costed_runs: sum(parts.map(({ costed_runs }) => costed_runs)),
      cost_usd: sum(parts.map(({ cost_usd }) => cost_usd)),
      durations_ms: parts.flatMap(({ durations_ms }) => durations_ms),
    })),
  );
  return { records, pool: workersOf(alike.length > 0 ? alike : comparable), basis, alike };
}

function basisOf(history: readonly Attempts[]): OutcomeBasis | null {
  const counts = OUTCOME_BASES.map((basis) => runsOf(history.filter((attempts) => attempts.basis === basis)));
  const enough = Math.min(ENOUGH_RUNS, Math.max(1, ...counts));
  return OUTCOME_BASES[counts.findIndex((count) => count >= enough)] ?? null;
}

/** Leaves out an agent that mostly hands such tasks on, and a later step: neither does the task itself. */
function workersOf(history: readonly Attempts[]): string[] {
  const handedOn = groupBy(history, ({ agent, parent_agent }) => (parent_agent === agent ? null : parent_agent));
  const agents = [...groupBy(history, ({ agent }) => agent)];
  const workers = agents.filter(
    ([agent, own]) => !own[0]?.is_later_step && runsOf(handedOn.get(agent) ?? []) <= runsOf(own) / 2,
  );
  return (workers.length > 0 ? workers : agents).map(([agent]) => agent);
}

export function runsOf(history: readonly Attempts[]): number {
  return sum(history.map(({ runs }) => runs));
}
