// A simulated fleet in which a lesson fits hard tasks far more often than easy ones.

import { type Estimate, estimateEffect } from "../../../src/learning/trials/estimate.ts";
import type { Counts } from "../../../src/statistics/compare-rates.ts";
import { type Random, seededRandom } from "../../../src/statistics/random.ts";
import { twoSidedP } from "../../../src/statistics/significance.ts";

export interface World {
  /** What the lesson adds to a run's chance of success. */
  effect: number;
  withholdRate: number;
  /** The share of runs that get no lesson at all. They count as runs, and tell nothing about one lesson. */
  holdoutRate: number;
  /** How many runs the lesson fits. */
  runs: number;
}

export interface WorldResult {
  /** The first verdict, and after how many runs that the lesson fits. The trial is looked at after every one. */
  verdict: Estimate["verdict"];
  runsToVerdict: number | null;
  /** Whether the interval missed the true effect at any look. */
  hasMissed: boolean;
  /** What one test of the runs that were shown the lesson against all others says at the end. */
  naiveVerdict: Estimate["verdict"];
}

const HARD_SHARE = 0.4;
const HARD = { fits: 0.9, success: [0.25, 0.5] } as const;
const EASY = { fits: 0.1, success: [0.7, 0.8] } as const;

export function simulateWorlds(world: World, count: number): WorldResult[] {
  return Array.from({ length: count }, (_, seed) => simulate(world, seededRandom(seed + 1)));
}

function simulate({ effect, withholdRate, holdoutRate, runs }: World, random: Random): WorldResult {
  const kindOf = ({ fits, success: [low, high] }: typeof HARD | typeof EASY) => ({
    fits,
    success: low + (high - low) * random(),
  });
  const [hard, easy] = [kindOf(HARD), kindOf(EASY)];
  const [given, withheld, unshown] = [emptyArm(), emptyArm(), emptyArm()];
  const result: Omit<WorldResult, "naiveVerdict"> = { verdict: "unknown", runsToVerdict: null, hasMissed: false };
  for (let fitted = 0; fitted < runs; ) {
    const task = random() < HARD_SHARE ? hard : easy;
    const fits = random() < task.fits;
    const isDrawn = fits && random() >= holdoutRate;
    const isGiven = isDrawn && random() >= withholdRate;
    const isSuccess = random() < task.success + (isGiven ? effect : 0);
    for (const arm of isGiven ? [given] : isDrawn ? [withheld, unshown] : [unshown]) {
      arm.runs++;
      arm.successes += Number(isSuccess);
    }
    if (fits) fitted++;
    if (!isDrawn) continue;
    // A rate of 0 leaves out the forecast, which nothing here reads.
    const { verdict, interval } = estimateEffect([{ given, withheld }], 0);
    if (interval && (effect < interval[0] || effect > interval[1])) result.hasMissed = true;
    if (result.verdict === "unknown" && verdict !== "unknown")
      Object.assign(result, { verdict, runsToVerdict: fitted });
  }
  return { ...result, naiveVerdict: naiveVerdictOf(given, unshown) };
}

function emptyArm(): Counts {
  return { runs: 0, successes: 0 };
}

function naiveVerdictOf(shown: Counts, unshown: Counts): Estimate["verdict"] {
  const pooled = (shown.successes + unshown.successes) / (shown.runs + unshown.runs);
  const gap = shown.successes / shown.runs - unshown.successes / unshown.runs;
  const z = gap / Math.sqrt(pooled * (1 - pooled) * (1 / shown.runs + 1 / unshown.runs));
  return twoSidedP(z) >= 0.05 ? "unknown" : gap > 0 ? "helps" : "harms";
}
