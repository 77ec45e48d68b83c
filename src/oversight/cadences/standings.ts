// Who wins and who loses. Each entrant is set against the others on tasks of the same type, so that one that gets the
// hard types does not lose for it, and attempts at one task count once.

import { successOf } from "../../learning/evidence.ts";
import { type RunOrCall, taskKey } from "../../learning/runs.ts";
import { isObject } from "../../model/json.ts";
import { isJudged, type OutcomeBasis } from "../../model/run.ts";
import { type Counts, RateComparison, type Stratum, totalOf } from "../../statistics/compare-rates.ts";
import { qValues } from "../../statistics/significance.ts";
import { groupBy, sum } from "../../statistics/summaries.ts";

const VERDICTS = ["wins", "loses", "unclear"] as const;

export interface Standing {
  dimension: keyof typeof DIMENSIONS;
  name: string;
  basis: OutcomeBasis;
  runs: number;
  success_rate: number | null;
  interval: [number, number] | null;
  /** How far its success rate lies above that of the others on the same types of task. Null when it has no rival. */
  lead: number | null;
  q_value: number | null;
  verdict: (typeof VERDICTS)[number];
}

const stated =
  (key: string) =>
  ({ metadata }: RunOrCall): string | null => {
    const value = isObject(metadata) ? metadata[key] : null;
    return typeof value === "string" || typeof value === "number" ? String(value).trim() : null;
  };

const DIMENSIONS = {
  agent: ({ agent }: RunOrCall): string | null => agent,
  model: (run: RunOrCall): string | null => run.model ?? stated("model")(run),
  template: stated("template_name"),
  approach: stated("approach"),
};

/** Fewer tasks than this are too few for the normal approximation. */
const FEWEST_TASKS = 5;

/** Winners, then losers, then the rest, each with the most runs first. */
export function standingsOf(runs: readonly RunOrCall[], falseDiscoveryRate: number): Standing[] {
  const judged = runs.filter(isJudged);
  const entrants = [...groupBy(judged, (run) => run.outcome_basis)].flatMap(([basis, alike]) =>
    Object.entries(DIMENSIONS).flatMap(([dimension, nameOf]) =>
      entrantsAmong(alike.filter(nameOf), nameOf).map((entrant) => ({ ...entrant, dimension, basis })),
    ),
  );
  const tested = entrants.filter(({ p }) => p !== null);
  const q = new Map(qValues(tested.map(({ p }) => p ?? 1)).map((value, place) => [tested[place], value]));
  return entrants
    .map((entrant) => {
      const { p, ...figures } = entrant;
      const q_value = q.get(entrant) ?? null;
      const isClear = q_value !== null && q_value <= falseDiscoveryRate;
      const verdict = !isClear ? "unclear" : (entrant.lead ?? 0) > 0 ? "wins" : "loses";
      return { ...figures, q_value, verdict } as Standing;
    })
    .sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || b.runs - a.runs);
}

type Entrant = Pick<Standing, "name" | "runs" | "success_rate" | "interval" | "lead"> & { p: number | null };

/** Each task counts as one run, by the share of its attempts that succeeded. */
function countsOf(runs: RunOrCall[]): Counts {
  const tasks = [...groupBy(runs, taskKey).values()];
  return { runs: tasks.length, successes: sum(tasks.map((attempts) => successOf(attempts).success_rate ?? 0)) };
}

/** Each name against all others. */
function entrantsAmong(runs: RunOrCall[], nameOf: (run: RunOrCall) => string | null): Entrant[] {
  const fields = [...groupBy(runs, ({ task_type, is_nested }) => `${is_nested} ${task_type}`).values()].map((field) => {
    const byName = new Map([...groupBy(field, nameOf)].map(([name, own]) => [name, countsOf(own)]));
    return { byName, all: totalOf([...byName.values()]) };
  });
  return [...groupBy(runs, nameOf)].map(([name, own]) => {
    const comparison = RateComparison.of(
      fields.flatMap(({ byName, all }): Stratum[] => {
        const counts = byName.get(name);
        return counts ? [[counts, { runs: all.runs - counts.runs, successes: all.successes - counts.successes }]] : [];
      }),
    );
    const { success_rate, interval } = successOf(own);
    const p = comparison && comparison.fewest >= FEWEST_TASKS ? comparison.pValue() : null;
    return { name: name ?? "", runs: own.length, success_rate, interval, lead: comparison?.effect ?? null, p };
  });
}
