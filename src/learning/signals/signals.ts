import type { Evidence } from "../../model/lesson.ts";
import { isJudged, OUTCOME_BASES, type OutcomeBasis, type Run } from "../../model/run.ts";
import { qValues } from "../../statistics/significance.ts";
import { percent, plural } from "../../text/format.ts";
import { evidenceOf, splitBy, successOf } from "../evidence.ts";
import { taskKey } from "../runs.ts";
import { familiesFor, PRACTICES } from "./features.ts";
import { type Contrast, dot, Sample, type Test } from "./sample.ts";
import { describeFeature, kindOf } from "./wording.ts";

export interface Signal {
  /** Such as `tool:grep`, `sequence:read > edit` or `size:duration`. */
  feature: string;
  text: string;
  goes_with: "success" | "failure";
  runs: number;
  tasks: number;
  /** The share of the compared runs that have the feature. */
  share: number;
  success_rate: number;
  /** The rate without the feature; for a tested signal, that of the same agents. */
  baseline_rate: number;
  /** Null for a mere observation. */
  q_value: number | null;
  basis: OutcomeBasis;
  /** Features that nearly the same runs have, which count as this one. */
  same_as: string[];
  evidence: Evidence;
}

interface Candidate extends Test {
  feature: string;
  contrast(): Contrast;
  basis: OutcomeBasis;
  q_value?: number;
}

const FEWEST_TASKS = 10;
/** Each family has its commonest features tested. A small sample could not support more, and each test costs power. */
const FEWEST_FEATURES = 100;
const RUNS_PER_FEATURE = 20;
const MOST_FEATURES = 500;
const MOST_SIGNALS = 50;
const NEAR_IDENTICAL = 0.8;
const OBSERVED_P = 0.05;
const OBSERVED_SHARE = 0.05;
const OBSERVED_GAP = 0.2;

/** The features that go with success or failure beyond chance, strongest first. */
export function findSignals(runs: readonly Run[], falseDiscoveryRate: number): Signal[] {
  const candidates = candidatesIn(runs, FEWEST_TASKS);
  const q = qValues(candidates.map(({ p_value }) => p_value));
  const found = candidates.map((candidate, place) => ({ ...candidate, q_value: q[place] as number }));
  return distinctSignals(
    found.filter(({ q_value }) => q_value <= falseDiscoveryRate),
    runs,
  );
}

/** What goes with success, untested: the named good practices, and tools where there are too few tasks for a test. */
export function observeSignals(runs: readonly Run[], tested: readonly Signal[]): Signal[] {
  const practices = Object.entries(PRACTICES).flatMap(([feature, holds]) => {
    const split = splitBy(runs, holds);
    if (
      !split ||
      split.members.length < 2 ||
      split.share < OBSERVED_SHARE ||
      tested.some((signal) => signal.feature === feature)
    )
      return [];
    const signal = signalOf({ feature, ...split }, []);
    return signal.success_rate - signal.baseline_rate >= OBSERVED_GAP ? [signal] : [];
  });
  const isTestable = new Set(runs.map(taskKey)).size >= 2 * FEWEST_TASKS || tested.length > 0;
  const tools = isTestable ? [] : candidatesIn(runs, 2).filter(({ feature }) => kindOf(feature) === "tool");
  const observed = distinctSignals(
    tools.filter(({ p_value }) => p_value <= OBSERVED_P),
    runs,
  );
  return [...practices, ...observed.filter(({ goes_with }) => goes_with === "success")];
}

function candidatesIn(runs: readonly Run[], fewestTasks: number): Candidate[] {
  return OUTCOME_BASES.flatMap((basis) => {
    const judged = runs.filter((run) => run.outcome_basis === basis && isJudged(run));
    return familiesFor(judged).flatMap((family) => {
      const known = judged.filter(family.knows);
      if (known.length < 2 * fewestTasks) return [];
      const sample = new Sample(known);
      const holders = new Map<string, number[]>();
      sample.runs.forEach((run, place) => {
        for (const feature of family.featuresOf(run)) {
          const places = holders.get(feature);
          if (!places) holders.set(feature, [place]);
          else if (places.at(-1) !== place) places.push(place);
        }
      });
      const common = [...holders]
        .filter(([, places]) => places.length >= fewestTasks)
        .sort(([a, some], [b, others]) => others.length - some.length || (a < b ? -1 : 1))
        .slice(0, Math.min(MOST_FEATURES, FEWEST_FEATURES + known.length / RUNS_PER_FEATURE));

      return common.flatMap(([feature, places]) => {
        const test = sample.test(places);
        return test.fewest_tasks >= fewestTasks
          ? [{ feature, basis, ...test, contrast: () => sample.contrast(places) }]
          : [];
      });
    });
  });
}

/** Of features that nearly the same runs have, or lack, the simplest speaks for all. */
function distinctSignals(candidates: Candidate[], runs: readonly Run[]): Signal[] {
  if (candidates.length === 0) return [];
  const sample = new Sample(runs);
  const places = new Map(sample.runs.map((run, place) => [run, place]));
  const groups: { values: Float32Array; alike: Candidate[] }[] = [];
  for (const candidate of candidates.sort((a, b) => a.p_value - b.p_value).slice(0, 4 * MOST_SIGNALS)) {
    const values = sample.direction(candidate.contrast().members.map((run) => places.get(run) as number));
    const group = groups.find(
      (known) =>
        known.alike.some(({ feature }) => feature === candidate.feature) ||
        Math.abs(dot(known.values, values)) >= NEAR_IDENTICAL,
    );
    if (group) group.alike.push(candidate);
    else if (groups.length < MOST_SIGNALS) groups.push({ values, alike: [candidate] });
  }
  return groups.map(({ alike }) => {
    const steps = ({ feature }: Candidate): number => feature.split(">").length;
    const [simplest, ...others] = alike.sort((a, b) => steps(a) - steps(b)) as [Candidate, ...Candidate[]];
    const features = new Set(others.map(({ feature }) => feature).filter((feature) => feature !== simplest.feature));
    return signalOf({ ...simplest, ...simplest.contrast() }, [...features]);
  });
}

function signalOf(found: Contrast & Pick<Candidate, "feature" | "basis" | "q_value">, same_as: string[]): Signal {
  const { feature, members, share, baseline_rate, basis, q_value } = found;
  const success_rate = successOf(members).success_rate ?? 0;
  const rates = `${percent(success_rate)} of ${plural(members.length, "run")}, against ${percent(baseline_rate)} otherwise`;
  return {
    feature,
    text: `Runs that ${describeFeature(feature)} succeeded in ${rates} (${q_value === undefined ? "an observation" : "a tested association, not a proven cause"}).`,
    goes_with: success_rate > baseline_rate ? "success" : "failure",
    runs: members.length,
    tasks: new Set(members.map(taskKey)).size,
    share,
    success_rate,
    baseline_rate,
    q_value: q_value ?? null,
    basis,
    same_as,
    evidence: { ...evidenceOf(members), baseline_rate, basis, feature, ...(q_value !== undefined && { q_value }) },
  };
}
