import { type AttemptKind, hashOf } from "../../learning/retrieval/index-part.ts";
import { PartReader } from "../../learning/retrieval/part-reader.ts";
import { openRunIndex } from "../../learning/retrieval/run-index.ts";
import type { RunOrCall } from "../../learning/runs.ts";
import { OUTCOME_BASES, type OutcomeBasis, RUN_OUTCOMES } from "../../model/run.ts";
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

const EXAMPLES = 3;

/** Summed from the columns of the run index: a query would read and sort 250,000 calls for each task that is routed. */
export async function attemptsOf(workspace: Workspace, similarRunKeys: string[] = []): Promise<Attempts[]> {
  const index = await openRunIndex(workspace);
  try {
    const similar = new Set(similarRunKeys.map(hashOf));
    const sums = new Map<string, Sums>();
    for (const [place, part] of index.parts.entries())
      addUp(sums, new PartReader(part), index.droppedFrom(place), similar);
    const sorted = [...sums].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, some]) => some);
    const laterSteps = [...groupBy(sorted, ({ agent }) => agent)].flatMap(([agent, own]) =>
      sum(own.map(({ takeovers }) => takeovers)) / runsOf(own) >= LATER_STEP_SHARE ? agent : [],
    );
    return sorted.map(({ takeovers, examples, ...attempts }) => {
      const runs = examples.map(({ read }) => read());
      const [run_ids, trace_ids] = [
        runs.map(({ id }) => id).sort(),
        runs.flatMap(({ trace_id }) => trace_id ?? []).sort(),
      ];
      return { ...attempts, is_later_step: laterSteps.includes(attempts.agent), run_ids, trace_ids };
    });
  } finally {
    index.close();
  }
}

interface Sums extends Omit<Attempts, "is_later_step" | "run_ids" | "trace_ids"> {
  takeovers: number;
  /** Those whose keys have the lowest hashes, so that the same runs give the same examples. */
  examples: { key: number; read(): RunOrCall }[];
}

function addUp(sums: Map<string, Sums>, reader: PartReader, dropped: Set<number>, similar: Set<number>): void {
  const { part } = reader;
  const [kinds, keys, outcomes] = [part.read("kinds"), part.read("keys"), part.read("outcomes")];
  const [costs, durations, takesOver] = [part.read("costs"), part.read("durations"), part.read("takesOver")];
  const names = reader.kinds();
  const sumsOf = (name: string, is_similar: boolean): Sums | null => {
    const kind = JSON.parse(name) as AttemptKind;
    const zeros = { runs: 0, successes: 0, costed_runs: 0, cost_usd: 0, takeovers: 0 };
    if (kind && !sums.has(name + is_similar))
      sums.set(name + is_similar, { ...kind, is_similar, ...zeros, durations_ms: [], examples: [] });
    return sums.get(name + is_similar) ?? null;
  };
  const byKind = new Array<Sums | null | undefined>(2 * names.length);
  for (let place = 0; place < kinds.length; place++) {
    if (dropped.has(place)) continue;
    const [kind, key] = [kinds[place] as number, keys[place] as number];
    const slot = 2 * kind + Number(similar.has(key));
    if (byKind[slot] === undefined) byKind[slot] = sumsOf(names[kind] as string, slot % 2 === 1);
    const own = byKind[slot];
    if (!own) continue;
    own.runs++;
    own.successes += Number(RUN_OUTCOMES[outcomes[place] as number] === "success");
    own.takeovers += takesOver[place] as number;
    // Harnesses write 0 where they do not know the cost.
    own.costed_runs += Number((costs[place] as number) > 0);
    own.cost_usd += Math.max(0, costs[place] as number);
    if (!Number.isNaN(durations[place])) own.durations_ms.push(durations[place] as number);
    if (key < (own.examples[EXAMPLES - 1]?.key ?? Number.POSITIVE_INFINITY))
      own.examples = withExample(own.examples, key, reader, place);
  }
}

function withExample(examples: Sums["examples"], key: number, reader: PartReader, place: number): Sums["examples"] {
  return [...examples, { key, read: () => reader.run(place) }].sort((a, b) => a.key - b.key).slice(0, EXAMPLES);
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

export function runsOf(history: readonly { runs: number }[]): number {
  return sum(history.map(({ runs }) => runs));
}
