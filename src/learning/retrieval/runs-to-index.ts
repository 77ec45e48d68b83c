import type { Changes } from "../../store/changes.ts";
import { onlyCallsSince } from "../../store/file-views.ts";
import type { Store } from "../../store/store.ts";
import type { Workspace } from "../../store/workspace.ts";
import { allEnded } from "../../system/all-ended.ts";
import { ALL_WORK, allRuns, learnedFrom, type RunOrCall, runsOfRows, runsSql, startedSince } from "../runs.ts";

/** How an agent call came by its task. */
export interface Delegation {
  parent_agent: string;
  /** It starts on a task that another agent under the same parent has just done well. */
  takes_over: boolean;
}

export interface RunsToIndex {
  runs: readonly RunOrCall[];
  delegationOf(run: RunOrCall): Delegation | undefined;
}

const IN_TRACES = "trace_id in (select unnest($trace_ids))";

/** All that learning reads, or with `changes` those that can have changed, as they are now. */
export async function runsToIndex(workspace: Workspace, changes?: Changes): Promise<RunsToIndex> {
  const { store } = workspace;
  const [runs, delegations] = changes
    ? [changedRuns(store, changes), delegationsIn(store, `${IN_TRACES} and ${startedSince(changes.earliest)}`, changes)]
    : [allRuns(workspace), learnedFrom(store).then(({ isRecent }) => delegationsIn(store, isRecent))];
  await allEnded<unknown>([runs, delegations]);
  const byCall = await delegations;
  return { runs: await runs, delegationOf: ({ trace_id, span_id }) => byCall.get(`${trace_id}/${span_id}`) };
}

async function changedRuns(store: Store, { trace_ids, record_ids, earliest }: Changes): Promise<RunOrCall[]> {
  if (trace_ids.length + record_ids.length === 0) return [];
  const condition = `${IN_TRACES} or (trace_id is null and id in (select unnest($record_ids)))`;
  const sql = `${onlyCallsSince(earliest)}; ${runsSql(ALL_WORK, condition)}`;
  return runsOfRows(await store.query(sql, { trace_ids, record_ids }));
}

async function delegationsIn(store: Store, condition: string, changes?: Changes): Promise<Map<string, Delegation>> {
  if (changes?.trace_ids.length === 0) return new Map();
  const rows = await store.query<Delegation & { call: string }>(
    `select
       trace_id || '/' || span_id as call,
       parent_agent,
       (
         lag(outcome) over siblings = 'success'
         and lag(agent) over siblings <> agent
         and lag(coalesce(task_type, task)) over siblings = coalesce(task_type, task)
         and lag(start_time + (end_time - start_time) / 2) over siblings <= start_time
       ) is true as takes_over
     from internal.graded_actors
     where role = 'agent' and parent_agent is not null and ${condition}
     window siblings as (partition by trace_id, parent_agent_span_id order by start_time, end_time)`,
    { trace_ids: changes?.trace_ids ?? [] },
  );
  return new Map(rows.map((row) => [row.call, row]));
}
