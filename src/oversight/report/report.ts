import { listProposals } from "../../action/proposals/list.ts";
import type { Alert } from "../../journal/alerts.ts";
import { type Stamp, stamp } from "../../journal/stamp.ts";
import { lastDone } from "../../journal/turns.ts";
import { type Status, status } from "../../learning/status.ts";
import { type Trials, trials } from "../../learning/trials/effects.ts";
import { standingAlerts } from "../../learning/trials/harm-alerts.ts";
import type { ProposalKind } from "../../model/proposal.ts";
import { wilsonInterval } from "../../statistics/wilson.ts";
import type { Workspace } from "../../store/workspace.ts";
import { shellWord } from "../../text/escape.ts";
import { plural } from "../../text/format.ts";
import { driftHistory } from "../meta/batches.ts";
import { waitingForReview } from "../review/waiting.ts";
import { type PolicyChange, policyChanges } from "./policy-changes.ts";
import { type Batch, MOST_POINTS, runTrends, type Totals } from "./trends.ts";

export interface Recommendation {
  id: string;
  kind: ProposalKind;
  title: string;
  runs: number;
  /** What approves it. */
  command: string;
}

/** All of `status`, which callers of `loop report --json` read, and what a human needs to steer by. */
export interface Report extends Status, Totals {
  interval: [number, number] | null;
  trends: { runs: Batch[]; drift: ReturnType<typeof driftHistory> };
  trials: Trials;
  alerts: Alert[];
  /** What the last daily cadence found to win and to lose. */
  winners_and_losers: string[];
  policy_changes: PolicyChange[];
  /** The pending proposals, best first. */
  recommendations: Recommendation[];
  review_notice: string | null;
  reasoning: string;
  _meta: Stamp;
}

export async function report(workspace: Workspace): Promise<Report> {
  const { journal, project, clock } = workspace;
  const current = await status(workspace);
  const { totals, batches } = await runTrends(workspace);
  const measured = await trials(workspace);
  const { notice } = waitingForReview(workspace);
  const db = project.options.db === undefined ? "" : ` --db ${shellWord(project.options.db)}`;
  return {
    ...current,
    ...totals,
    interval: wilsonInterval(current.success_runs, current.success_runs + current.failure_runs),
    trends: { runs: batches, drift: driftHistory(journal).slice(-MOST_POINTS) },
    trials: measured,
    alerts: standingAlerts(journal).filter((alert) => alert.status === "open"),
    winners_and_losers: lastDone<{ recommendations: string[] }>(journal, "daily")?.findings?.recommendations ?? [],
    policy_changes: policyChanges(workspace, measured, current.insights.length),
    recommendations: listProposals(workspace, { status: "pending" }).map(({ id, kind, title, evidence }) => ({
      id,
      kind,
      title,
      runs: evidence.runs,
      command: `spanloop proposals approve ${id}${db}`,
    })),
    review_notice: notice,
    reasoning: `Computed from ${plural(current.total_runs, "stored run")} and the journal.`,
    _meta: stamp(clock),
  };
}
