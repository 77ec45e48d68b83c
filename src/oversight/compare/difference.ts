import { successOf } from "../../learning/evidence.ts";
import { taskKey } from "../../learning/runs.ts";
import type { Run } from "../../model/run.ts";
import { type Counts, type Difference, pairedDifference, RateComparison } from "../../statistics/compare-rates.ts";
import { groupBy } from "../../statistics/summaries.ts";

/** On the tasks that both groups tried. How hard a task is cancels out, so this is the sharper test for a benchmark. */
export interface PairedDifference extends Difference {
  tasks: number;
  /** Tasks on which the second group did better, and worse. */
  gained: number;
  lost: number;
}

const FEWEST_PAIRS = 5;

/** The second group's success rate less the first's. Attempts at one task count as one observation. */
export function differenceOf(first: readonly Run[], second: readonly Run[]): Difference | null {
  const countsOf = (runs: readonly Run[]): Counts => {
    const tasks = new Set(runs.map(taskKey)).size;
    return { runs: tasks, successes: (successOf(runs).success_rate ?? 0) * tasks };
  };
  return RateComparison.of([[countsOf(second), countsOf(first)]])?.once() ?? null;
}

export function pairedDifferenceOf(first: readonly Run[], second: readonly Run[]): PairedDifference | null {
  const earlier = groupBy(first, taskKey);
  const changes = [...groupBy(second, taskKey)].flatMap(([task, runs]) => {
    const before = successOf(earlier.get(task) ?? []).success_rate;
    return before === null ? [] : (successOf(runs).success_rate ?? 0) - before;
  });
  if (changes.length < FEWEST_PAIRS) return null;
  return {
    ...pairedDifference(changes),
    tasks: changes.length,
    gained: changes.filter((change) => change > 0).length,
    lost: changes.filter((change) => change < 0).length,
  };
}
