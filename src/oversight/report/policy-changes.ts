import { loadPolicy } from "../../config/human-policy.ts";
import { type AlertKind, alertsOf } from "../../journal/alerts.ts";
import { runsIn, type Trials } from "../../learning/trials/effects.ts";
import type { Workspace } from "../../store/workspace.ts";
import { percent, plural } from "../../text/format.ts";

/** A change that only a human makes, by editing the policy. */
export interface PolicyChange {
  key: string;
  reasoning: string;
}

const THRESHOLD_KEYS: Partial<Record<AlertKind, string>> = {
  drift: "alert_on_drift_score",
  recurring_issue: "alert_on_recurring_issues",
  application_rate: "min_learning_application_rate",
};
/** A trial that has had this many runs has the traffic to finish, given a higher rate. */
const BUSY_TRIAL_RUNS = 100;
const FASTEST_RATE = 0.5;

export function policyChanges({ project, journal }: Workspace, trials: Trials, activeLessons: number): PolicyChange[] {
  const { intent, trials: rates } = loadPolicy(project);
  const changes: PolicyChange[] = [];
  if (activeLessons > 0 && intent.primary_goals.length === 0)
    changes.push({
      key: "intent.primary_goals",
      reasoning: `State the goals, so that the ${plural(activeLessons, "active lesson")} can be ranked and judged against them.`,
    });

  const rate = rates.withhold_rate;
  const slow = trials.lessons.filter(
    (trial) => trial.status === "active" && trial.verdict === "unknown" && runsIn(trial) >= BUSY_TRIAL_RUNS,
  );
  const speedUp = (FASTEST_RATE * (1 - FASTEST_RATE)) / (rate * (1 - rate));
  if (activeLessons > 0 && rate === 0)
    changes.push({
      key: "trials.withhold_rate",
      reasoning: "At 0, a lesson that harms is never found. 0.1 is the default.",
    });
  else if (slow.length > 0 && rate < FASTEST_RATE && speedUp >= 1.5)
    changes.push({
      key: "trials.withhold_rate",
      reasoning: `No verdict after ${BUSY_TRIAL_RUNS} runs or more on ${plural(slow.length, "lesson")}. Withholding ${percent(FASTEST_RATE)} for a while brings one ${speedUp.toFixed(1)} times as fast as ${percent(rate)}.`,
    });

  const alerts = alertsOf(journal).all();
  for (const [kind, key] of Object.entries(THRESHOLD_KEYS)) {
    const accepted = alerts.filter((alert) => alert.kind === kind && alert.status === "acknowledged");
    if (accepted.length > 0)
      changes.push({
        key: `thresholds.${key}`,
        reasoning: `${plural(accepted.length, "acknowledged alert")} on it, such as ${accepted[0]?.id}, did not clear. If that is acceptable, move the threshold.`,
      });
  }
  return changes;
}
