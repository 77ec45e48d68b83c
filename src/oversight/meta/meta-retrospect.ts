import { propose } from "../../action/proposals/propose.ts";
import { type Alert, type AlertKind, alertsOf, settleAlerts } from "../../journal/alerts.ts";
import { pauseReason } from "../../journal/pause.ts";
import { type PolicyVersion, policyInForce } from "../../journal/policy.ts";
import { proposalsOf } from "../../journal/proposals.ts";
import { laterFaults } from "../../journal/run-notes.ts";
import { stamp } from "../../journal/stamp.ts";
import { listLessons } from "../../learning/lessons/list.ts";
import { retrospectionsOf } from "../../learning/retrospection/store.ts";
import { settleHarmAlerts } from "../../learning/trials/harm-alerts.ts";
import { UserError } from "../../model/errors.ts";
import { stableId } from "../../model/ids.ts";
import { SMALLEST_BATCH } from "../../model/schemas/human-policy.ts";
import type { Retrospection } from "../../model/schemas/retrospection.ts";
import type { Workspace } from "../../store/workspace.ts";
import { plural } from "../../text/format.ts";
import { maskSecretsIn } from "../../text/secrets.ts";
import { ask } from "../review/questions.ts";
import { applicationIn } from "./application/application.ts";
import { batchesOf, driftHistory, keepBatch, type Measures, type MetaRetrospection } from "./batches.ts";
import { contradictionsAmong } from "./contradictions.ts";
import { driftOf } from "./drift.ts";
import { type Episode, episodesOf, inOrder } from "./episodes.ts";
import { expireLessons } from "./expiry.ts";
import { intentOf } from "./intent.ts";
import { type Issue, issuesIn, RECURRING } from "./issues.ts";
import { qualityOf } from "./quality.ts";
import { recommend } from "./recommendations.ts";
import { takeInWritten } from "./take-in.ts";
import { ALERT_RULES, alertsFor } from "./thresholds.ts";

export interface MetaOptions {
  /** How many of the latest retrospections to judge. The default is the policy's. */
  batchSize?: number;
  onNote?(note: string): void;
}

export interface MetaResult {
  /** How many are stored. */
  retrospections: number;
  /** Null, as is the path of its file, while there are too few. */
  batch: MetaRetrospection | null;
  path: string | null;
  /** The alerts that were not open before. */
  opened: Alert[];
}

const MOST_DRIFT_POINTS = 20;

/** Judges whether the learning works, proposes what `retrospect` should do otherwise, and raises alerts. */
export async function metaRetrospect(workspace: Workspace, options: MetaOptions = {}): Promise<MetaResult> {
  const { journal, project, clock } = workspace;
  if ((options.batchSize ?? SMALLEST_BATCH) < SMALLEST_BATCH)
    throw new UserError(`A batch needs at least ${SMALLEST_BATCH} retrospections. Give a larger batch size.`);
  await takeInWritten(workspace, options.onNote);
  const inForce = policyInForce(workspace);
  const { meta_retrospection: settings, thresholds, intent } = inForce.policy;
  const all = inOrder(retrospectionsOf(journal).all());
  if (all.length < SMALLEST_BATCH) return { retrospections: all.length, batch: null, path: null, opened: [] };

  const episodes = await episodesOf(workspace, all.slice(-(options.batchSize ?? settings.batch_size)));
  const known = batchesOf(journal)
    .all()
    .flatMap(({ recurring_issues }) => recurring_issues);
  const issues = issuesIn(episodes, known);
  const measures = await measure(workspace, all, episodes, issues, inForce);
  const paused = pauseReason(workspace);
  const drafts = recommend(workspace, { ...measures, episodes, issues, policy: inForce.policy });
  if (drafts.length > 0) propose(workspace, drafts, "meta-retrospect");
  const expired = paused ? [] : expireLessons(journal, settings.expire_lessons_after, measures.application);
  const alerts = alertsFor(measures, thresholds);
  const kinds = Object.keys(ALERT_RULES) as AlertKind[];
  const opened = [...settleAlerts(journal, kinds, alerts), ...settleHarmAlerts(journal)];
  if (intent.primary_goals.length === 0 && opened.some(({ kind }) => kind === "drift"))
    ask(workspace, "Learnings drift from the tasks, and the policy states no goals. What is this project for?", {
      by: "meta-retrospect",
      context: `${measures.batch_id}: ${measures.drift.reasoning}`,
    });

  const { batch_id, drift_score } = measures;
  const _meta = stamp(clock);
  const earlier = driftHistory(journal).filter((point) => point.batch_id !== batch_id);
  const expiredBefore = batchesOf(journal).get(batch_id)?.expired_lessons ?? [];
  const fresh: MetaRetrospection = {
    id: batch_id,
    sessions_analyzed: episodes.length,
    retrospections: all.length,
    ...measures,
    drift_history: [...earlier, { batch_id, at: _meta.time, drift_score }].slice(-MOST_DRIFT_POINTS),
    recommendations: proposalsOf(journal)
      .all()
      .filter(({ id, status }) => status === "pending" && drafts.some((draft) => draft.id === id))
      .map(({ id, title, reasoning, status, changes }) => ({ id, title, reasoning, status, changes })),
    alerts: alertsOf(journal)
      .all()
      .filter(({ status }) => status !== "cleared"),
    expired_lessons: [...expiredBefore, ...expired.map(({ id, text }) => ({ id, text }))],
    paused,
    reasoning: `Judged the last ${episodes.length} of ${plural(all.length, "retrospection")}. ${measures.trend.reasoning} ${measures.application.reasoning}`,
    _meta,
  };
  const [batch, path] = keepBatch(journal, project.root, maskSecretsIn(fresh));
  return { retrospections: all.length, batch, path, opened };
}

async function measure(
  workspace: Workspace,
  all: readonly Retrospection[],
  episodes: readonly Episode[],
  issues: readonly Issue[],
  { version, policy }: PolicyVersion,
): Promise<Measures> {
  const session_ids = episodes.map(({ id }) => id);
  const least = Math.min(RECURRING, policy.thresholds.alert_on_recurring_issues);
  const recurring = issues.filter(({ count }) => count >= least);
  const trend = qualityOf(all, laterFaults(workspace.journal));
  const application = await applicationIn(workspace, episodes);
  const drift = driftOf(episodes, await intentOf(workspace, episodes));
  return {
    batch_id: stableId("batch", session_ids, version),
    session_ids,
    policy_version: version,
    learning_quality_trend: trend.direction,
    trend,
    recurring_issues: recurring.filter(({ resolved }) => !resolved),
    resolved_issues: recurring.filter(({ resolved }) => resolved),
    application_rate: application.rate,
    application,
    drift_score: drift.score,
    drift,
    contradictions: contradictionsAmong(listLessons(workspace, { statuses: ["active", "pending"] })),
  };
}
