import {
  type Counts,
  RateComparison,
  sequentialMargin,
  spreadOf,
  totalOf,
  verdictOf,
} from "../../statistics/compare-rates.ts";
import { ratio } from "../../statistics/summaries.ts";

/** The runs that were drawn with one probability. Only within it are the two arms alike in all but the lesson. */
export interface Stratum {
  given: Counts;
  withheld: Counts;
}

export interface Estimate {
  verdict: "helps" | "harms" | "unknown";
  /** The success rate with the lesson less the rate without it. Null until both arms have a run. */
  effect: number | null;
  /** 95%, however often it is looked at. */
  interval: [number, number] | null;
  given: Counts & { success_rate: number | null };
  withheld: Counts & { success_rate: number | null };
  /** About how many more runs an effect of `assumed_effect` takes to show. Null once even a small one would have. */
  runs_needed: number | null;
  assumed_effect: number | null;
}

const VERDICTS = { higher: "helps", lower: "harms", unclear: "unknown" } as const;
/** Below this, the normal approximation is too rough for a verdict. */
export const FEWEST_PER_ARM = 10;
/** An early estimate is mostly noise, so the forecast takes it only within these bounds. */
const ASSUMED_EFFECT = { least: 0.05, most: 0.2 };

/** What a trial shows so far. `withholdRate` is the rate from here on, for the forecast alone. */
export function estimateEffect(strata: readonly Stratum[], withholdRate: number): Estimate {
  const comparison = RateComparison.of(strata.map(({ given, withheld }) => [given, withheld]));
  const found = comparison?.sequentially();
  const verdict = VERDICTS[comparison && comparison.fewest >= FEWEST_PER_ARM ? verdictOf(found) : "unclear"];

  const [given, withheld] = [armOf(strata, "given"), armOf(strata, "withheld")];
  const assumed = Math.min(ASSUMED_EFFECT.most, Math.max(ASSUMED_EFFECT.least, Math.abs(found?.effect ?? 1)));
  const gainPerRun = (withholdRate * (1 - withholdRate)) / spreadOf(totalOf([given, withheld]));
  const canForecast =
    verdict === "unknown" && gainPerRun > 0 && (!found || sequentialMargin(found.variance) > ASSUMED_EFFECT.least);
  return {
    verdict,
    effect: found?.effect ?? null,
    interval: found?.interval ?? null,
    given,
    withheld,
    runs_needed: canForecast ? runsUntil(assumed, found ? 1 / found.variance : 0, gainPerRun) : null,
    assumed_effect: canForecast ? assumed : null,
  };
}

function armOf(strata: readonly Stratum[], side: keyof Stratum): Estimate["given"] {
  const { runs, successes } = totalOf(strata.map((stratum) => stratum[side]));
  return { runs, successes, success_rate: ratio(successes, runs) };
}

/** Precision is one over the variance, and each run adds to it. */
function runsUntil(margin: number, precision: number, gainPerRun: number): number {
  let runs = FEWEST_PER_ARM;
  while (sequentialMargin(1 / (precision + runs * gainPerRun)) > margin) runs *= 1.1;
  return Number(runs.toPrecision(2));
}
