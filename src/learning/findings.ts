import { isJudged, RUN_OUTCOMES, type Run, type RunOutcome } from "../model/run.ts";
import { mean, ratio } from "../statistics/summaries.ts";
import type { Workspace } from "../store/workspace.ts";
import { plural } from "../text/format.ts";
import { cached, rulesVersion } from "./cache.ts";
import { commonest, successOf } from "./evidence.ts";
import { type FailureCluster, failureClusters } from "./failures/clusters.ts";
import { failureLessons, type MeasuredLesson, patternLesson, signalLessons } from "./lessons/measured.ts";
import { isInformative, measurePatterns, type Pattern } from "./patterns/patterns.ts";
import { isUnsuccessful } from "./patterns/rules.ts";
import { allRuns, knownTimes, type RunOrCall } from "./runs.ts";
import { findSignals, observeSignals, type Signal } from "./signals/signals.ts";

export interface RunStats {
  total_runs: number;
  outcomes: Record<RunOutcome, number>;
  /** How the known outcomes are known. */
  bases: { name: string; count: number }[];
  /** The rates and the mean are 0 when unknown, as callers of the `loop` tool expect. */
  success_rate: number;
  failure_rate: number;
  avg_duration_seconds: number;
  top_tags: { tag: string; count: number }[];
}

export interface TrendPoint {
  from: string;
  to: string;
  runs: number;
  success_rate: number | null;
}

/** All that is learned from the stored runs as a whole. */
export interface Findings {
  stats: RunStats;
  nested_calls: number;
  /** Equal batches of the runs that have a time and an outcome, oldest first. */
  trend: TrendPoint[];
  patterns: Pattern[];
  signals: Signal[];
  failure_clusters: FailureCluster[];
  lessons: MeasuredLesson[];
}

export const FINDINGS_CACHE = "findings.json";
const MOST_CLUSTERS = 200;
const MOST_FAILURE_LESSONS = 20;
const MOST_TREND_POINTS = 20;
const FEWEST_PER_POINT = 3;

/** Computed once for each state of the store, so asking again is quick and loads no DuckDB. */
export async function findings(workspace: Workspace): Promise<Findings> {
  if (!workspace.store.exists) return findingsIn([], workspace);
  const version = `${rulesVersion(workspace)} ${workspace.store.version()}`;
  const { found } = await cached(workspace, FINDINGS_CACHE, version, async () =>
    findingsIn(await allRuns(workspace), workspace),
  );
  return found;
}

function findingsIn(all: readonly RunOrCall[], { project }: Workspace): Findings {
  const settings = project.settings.learning;
  const runs = all.filter((run) => !run.is_nested);
  const patterns = measurePatterns(runs, settings.patterns);
  const signals = findSignals(all, settings.false_discovery_rate);

  const clusters = failureClusters(all).slice(0, MOST_CLUSTERS);
  const allFailedRuns = runs.filter(isUnsuccessful).length;
  const scope = (count: number): string => plural(count, "run");
  const lessons = [
    ...signalLessons([...signals, ...observeSignals(all, signals)]),
    ...patterns
      .filter(({ failed_runs }) => failed_runs >= settings.min_lesson_runs)
      .filter((pattern) => isInformative(pattern, allFailedRuns, runs, settings.patterns))
      .map((pattern) => patternLesson(pattern, scope)),
    ...failureLessons(clusters, scope)
      .flatMap((lesson) => (lesson && lesson.evidence.runs >= settings.min_lesson_runs ? lesson : []))
      .slice(0, MOST_FAILURE_LESSONS),
  ];
  return {
    stats: statsOf(runs),
    nested_calls: all.length - runs.length,
    trend: trendOf(runs),
    patterns,
    signals,
    failure_clusters: clusters,
    lessons: lessons.filter((lesson) => lesson !== null),
  };
}

function statsOf(runs: Run[]): RunStats {
  const { judged, successes, success_rate } = successOf(runs);
  const counts = RUN_OUTCOMES.map((outcome) => [outcome, runs.filter((run) => run.outcome === outcome).length]);
  return {
    total_runs: runs.length,
    outcomes: Object.fromEntries(counts),
    bases: commonest(runs.map((run) => (isJudged(run) ? run.outcome_basis : null))),
    success_rate: success_rate ?? 0,
    failure_rate: ratio(judged - successes, judged) ?? 0,
    avg_duration_seconds: mean(runs.flatMap((run) => run.duration_seconds ?? [])) ?? 0,
    top_tags: commonest(runs.flatMap((run) => run.tags))
      .slice(0, 10)
      .map(({ name, count }) => ({ tag: name, count })),
  };
}

function trendOf(runs: Run[]): TrendPoint[] {
  const timed = [...knownTimes(runs)]
    .flatMap(([{ outcome }, timestamp]) => (isJudged({ outcome }) ? [{ timestamp, outcome }] : []))
    .sort((a, b) => Number(a.timestamp > b.timestamp) - Number(a.timestamp < b.timestamp));
  const points = Math.min(MOST_TREND_POINTS, Math.floor(timed.length / FEWEST_PER_POINT));
  return Array.from({ length: points }, (_, point) => {
    const batch = timed.slice((point * timed.length) / points, ((point + 1) * timed.length) / points);
    const [from = "", to = ""] = [batch[0]?.timestamp, batch.at(-1)?.timestamp];
    return { from, to, runs: batch.length, success_rate: successOf(batch).success_rate };
  });
}
