import type { Evidence } from "../model/lesson.ts";
import { isJudged, OUTCOME_BASES, type OutcomeBasis, type Run } from "../model/run.ts";
import { groupBy, ratio } from "../statistics/summaries.ts";
import { wilsonInterval } from "../statistics/wilson.ts";

export const MOST_IDS = 10;

export interface Success {
  /** The runs whose outcome is known. */
  judged: number;
  successes: number;
  success_rate: number | null;
  interval: [number, number] | null;
}

export function successOf(runs: Iterable<Pick<Run, "outcome">>): Success {
  let judged = 0;
  let successes = 0;
  for (const { outcome } of runs) {
    if (isJudged({ outcome })) judged++;
    if (outcome === "success") successes++;
  }
  return { judged, successes, success_rate: ratio(successes, judged), interval: wilsonInterval(successes, judged) };
}

/** The runs that pass a test beside the success rate of the rest, on the strongest basis that has both. */
export function splitBy(
  runs: readonly Run[],
  passes: (run: Run) => boolean,
): { members: Run[]; share: number; baseline_rate: number; basis: OutcomeBasis } | null {
  for (const basis of OUTCOME_BASES) {
    const sides = groupBy(
      runs.filter((run) => run.outcome_basis === basis && isJudged(run)),
      passes,
    );
    const members = sides.get(true);
    const others = sides.get(false) ?? [];
    const baseline_rate = successOf(others).success_rate;
    if (members && baseline_rate !== null)
      return { members, share: members.length / (members.length + others.length), baseline_rate, basis };
  }
  return null;
}

/** The count and success rate of these runs, with the ids of the first few. */
export function evidenceOf(runs: readonly Run[]): Evidence {
  return countedEvidence({ ...successOf(runs), runs: runs.length }, runs.slice(0, MOST_IDS));
}

export type Sample = Pick<Run, "id" | "trace_id" | "session_id">;

export function countedEvidence(
  { runs, successes, judged }: { runs: number; successes: number; judged: number },
  samples: readonly Sample[],
): Evidence {
  const sample = (key: keyof Sample): string[] => [...new Set(samples.flatMap((run) => run[key] ?? []))];
  return {
    runs,
    run_ids: sample("id"),
    trace_ids: sample("trace_id"),
    session_ids: sample("session_id"),
    success_rate: ratio(successes, judged),
    interval: wilsonInterval(successes, judged),
  };
}

export type Counts = { name: string; count: number }[];

/** The values with how often each occurs, commonest first. Nulls are left out. */
export function commonest(values: Iterable<string | null>): Counts {
  const counts = new Map<string, number>();
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  return commonestFirst([...counts].map(([name, count]) => ({ name, count })));
}

export function commonestFirst(counts: Counts): Counts {
  return counts.sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
}
