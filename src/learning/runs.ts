import type { Run } from "../model/run.ts";
import { groupBy } from "../statistics/summaries.ts";
import type { Changes } from "../store/changes.ts";
import type { SqlParameters, Store } from "../store/store.ts";
import type { Workspace } from "../store/workspace.ts";
import { sqlText } from "../text/escape.ts";
import { withoutInjectedText } from "./trust.ts";

/** A run, or an agent call below the top one, which is learned from like a run. */
export type RunOrCall = Run & {
  is_nested: boolean;
  /** Its failure only passes on that of a call below it. */
  is_relayed: boolean;
};

/** Changes whenever anything about a run does. It has 53 bits, which a JSON number holds exactly. */
const FINGERPRINT = "(hash(run) >> 11)::double";

/** Learning holds its runs in memory, so of a larger store it takes the latest. */
export const MOST_LEARNED_FROM = 250_000;

const ALL_WORK = "internal.runs_and_calls";
const MOST_CONSTANTS = 200;

export interface LearnedFrom {
  /** The table of the runs and nested agent calls. */
  table: string;
  /** A condition on `start_time` that the calls among them meet. */
  isRecent: string;
}

export async function learnedFrom(store: Store, most = MOST_LEARNED_FROM): Promise<LearnedFrom> {
  if (store.workCount() <= most) return { table: ALL_WORK, isRecent: "true" };
  // With the time as a constant, DuckDB reads no older call. Those that echo a session may not count as runs.
  const [oldest] = await store.query<{ start_time: string }>(
    `select start_time from internal.cold_agents anti join internal.dead on version = dead.id
     where echo_of is null and start_time is not null
     order by start_time desc limit 1 offset ${most}`,
  );
  const isRecent = oldest ? `(start_time >= ${sqlText(oldest.start_time)}::timestamp or start_time is null)` : "true";
  const table = `(
    from internal.runs_and_calls where ${isRecent.replaceAll("start_time", "timestamp")}
    order by coalesce(timestamp, created_at) desc, run_key limit ${most})`;
  return { table, isRecent };
}

const iso = (column: string): string => `strftime(${column}, '%Y-%m-%dT%H:%M:%S.%gZ') as ${column}`;

/** The runs and nested agent calls that a SQL condition picks, with our own injected text taken out of their tasks. */
export async function runsAndCalls(
  { store }: Workspace,
  condition = "true",
  parameters: SqlParameters = {},
): Promise<(RunOrCall & { fingerprint: number })[]> {
  return store.exists ? runsIn(store, (await learnedFrom(store)).table, condition, parameters) : [];
}

/** The runs and nested agent calls that these changes can have touched, as they are now. */
export async function changedRuns({ store }: Workspace, { trace_ids, record_ids }: Changes): Promise<RunOrCall[]> {
  const runs = new Map<string, RunOrCall>();
  // One query each, with constants: DuckDB can then skip the files that hold none of them.
  for (const [column, ids] of Object.entries({ trace_id: trace_ids, id: record_ids })) {
    if (ids.length === 0) continue;
    const picked = ids.length <= MOST_CONSTANTS ? ids.map(sqlText).join(", ") : "select unnest($ids)";
    for (const run of await runsIn(store, ALL_WORK, `${column} in (${picked})`, { ids })) runs.set(run.run_key, run);
  }
  return [...runs.values()];
}

async function runsIn(
  store: Store,
  table: string,
  condition: string,
  parameters: SqlParameters,
): Promise<(RunOrCall & { fingerprint: number })[]> {
  // One JSON value a row crosses from DuckDB several times faster than thirty columns do.
  const rows = await store.query<{ run: RunOrCall & { fingerprint: number } }>(
    `select to_json(picked) as run
     from (
       select * replace (${iso("timestamp")}, ${iso("created_at")}), ${FINGERPRINT} as fingerprint
       from ${table} as run
       where ${condition}
     ) as picked
     order by run_key`,
    parameters,
  );
  for (const { run } of rows) run.task &&= withoutInjectedText(run.task);
  return rows.map(({ run }) => run);
}

/** Equal for attempts at one task, which are not independent of each other. */
export function taskKey(run: Pick<Run, "task_id" | "task" | "trace_id" | "run_key">): string {
  return run.task_id ?? (run.task || run.trace_id || run.run_key);
}

/** When it ran, or failing that when it was stored. */
export function timeOf(run: Pick<Run, "timestamp" | "created_at">): string | null {
  return run.timestamp ?? run.created_at;
}

/** When each run happened, where that is known. Being stored tells it too, but not for runs that were stored in bulk. */
export function knownTimes(runs: readonly Run[]): Map<Run, string> {
  const untimed = groupBy(
    runs.filter(({ timestamp }) => timestamp === null),
    ({ created_at }) => created_at,
  );
  const times = new Map<Run, string>();
  for (const run of runs) {
    const time = run.timestamp ?? (untimed.get(run.created_at)?.length === 1 ? run.created_at : null);
    if (time !== null) times.set(run, time);
  }
  return times;
}
