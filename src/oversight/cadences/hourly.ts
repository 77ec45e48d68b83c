import { takeInNewFiles } from "../../intake/new-files.ts";
import { lastDone } from "../../journal/turns.ts";
import { analyze } from "../../learning/analyze.ts";
import type { FailureCluster } from "../../learning/failures/clusters.ts";
import { settleHarmAlerts } from "../../learning/trials/harm-alerts.ts";
import type { Workspace } from "../../store/workspace.ts";
import { oneLine } from "../../text/escape.ts";
import { integer, plural } from "../../text/format.ts";

export interface HourlyFindings {
  runs: number;
  /** Here and for each pattern: how many more than at the last turn. */
  new_runs: number;
  patterns: { name: string; runs: number; new_runs: number }[];
  failure_clusters: Pick<FailureCluster, "id" | "template" | "runs" | "failed_runs" | "trend" | "last_seen">[];
  /** The ids of the lessons that this turn made and suspended. */
  new_lessons: string[];
  suspended_lessons: string[];
}

const MOST_CLUSTERS = 10;

/** Patterns and failure clusters, and the lessons that follow from them. */
export async function hourly(workspace: Workspace): Promise<{ findings: HourlyFindings; reasoning: string }> {
  const earlier = lastDone<HourlyFindings>(workspace.journal, "hourly")?.findings;
  await takeInNewFiles(workspace);
  const { runs_analyzed, patterns_found, failure_clusters, insights_created, insights_suspended } =
    await analyze(workspace);
  settleHarmAlerts(workspace.journal);
  const growth = (now: number, before = 0): number => Math.max(0, now - before);
  const findings: HourlyFindings = {
    runs: runs_analyzed,
    new_runs: growth(runs_analyzed, earlier?.runs),
    patterns: patterns_found.map(({ name, count }) => ({
      name,
      runs: count,
      new_runs: growth(count, earlier?.patterns.find((known) => known.name === name)?.runs),
    })),
    failure_clusters: failure_clusters
      .slice(0, MOST_CLUSTERS)
      .map(({ id, template, runs, failed_runs, trend, last_seen }) => ({
        id,
        template: oneLine(template, 160),
        runs,
        failed_runs,
        trend,
        last_seen,
      })),
    new_lessons: insights_created.map(({ id }) => id),
    suspended_lessons: insights_suspended.map(({ id }) => id),
  };
  const found = `${plural(patterns_found.length, "pattern")} and ${plural(failure_clusters.length, "failure cluster")}`;
  const lessons = `${plural(insights_created.length, "new lesson")}, ${integer(insights_suspended.length)} suspended`;
  return {
    findings,
    reasoning: `${found} in ${plural(runs_analyzed, "run")} (${integer(findings.new_runs)} new); ${lessons}.`,
  };
}
