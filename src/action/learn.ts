import { takeInNewFiles } from "../intake/new-files.ts";
import type { Alert } from "../journal/alerts.ts";
import { Documents } from "../journal/documents.ts";
import { analyze } from "../learning/analyze.ts";
import { standingAlerts } from "../learning/trials/harm-alerts.ts";
import { describeRefusal } from "../model/errors.ts";
import { stableId } from "../model/ids.ts";
import type { Workspace } from "../store/workspace.ts";
import { allEnded } from "../system/all-ended.ts";
import { maskSecretsIn } from "../text/secrets.ts";
import type { Warning } from "./findings/findings.ts";
import { type ListedProposal, listProposals } from "./proposals/list.ts";
import { updateMirror } from "./proposals/mirror.ts";
import { hasGrownGreatly, propose } from "./proposals/propose.ts";
import { type Survey, survey } from "./survey.ts";

export interface LearnMetrics extends Omit<Survey, "drafts" | "warnings"> {
  /** What this call took in from files. */
  new_spans: number;
  new_runs: number;
  runs: number;
  success_rate: number | null;
  lessons: number;
  new_lessons: number;
  pending_proposals: number;
  /** Findings that wait for a place among the pending proposals. */
  held_back_proposals: number;
  /** Why nothing is learned or proposed, while learning is paused. */
  paused: string | null;
}

/** An item is `new` for exactly one call, also among parallel ones. */
export interface Learned {
  /** The pending proposals, best first. */
  proposals: (ListedProposal & { new: boolean })[];
  warnings: (Warning & { new: boolean })[];
  metrics: LearnMetrics;
}

const MOST_INPUT_WARNINGS = 20;

/** A runner's LEARN phase: takes in new files, analyses all runs and proposes changes. With nothing new it only reads. */
export async function learn(workspace: Workspace): Promise<Learned> {
  const intake = await takeInNewFiles(workspace);
  await workspace.store.settle(["spans"]);
  const [analysis, surveyed] = [analyze(workspace), survey(workspace)];
  await allEnded<unknown>([analysis, surveyed]);
  const { stats, insights, insights_created, paused } = await analysis;
  const { drafts, warnings: found, ...measured } = await surveyed;
  const { added, held_back } = propose(workspace, drafts, "learn");
  const pending = listProposals(workspace, { status: "pending" });

  const faults = [...intake.refusals, ...intake.notes].slice(0, MOST_INPUT_WARNINGS).map(describeRefusal);
  const unlisted = intake.refused + intake.noted - faults.length;
  if (unlisted > 0)
    faults.push(`${unlisted} more faults of input are left out. \`spanloop ingest <folder>\` lists them.`);
  const mirrorFault = updateMirror(workspace);
  const harms = standingAlerts(workspace.journal).filter(({ kind }) => kind === "harmful_lesson");
  const warnings = [
    ...found,
    ...harms.map(harmWarning),
    ...faults.map((fault) => plainWarning("bad_input", fault)),
    ...(mirrorFault === null ? [] : [plainWarning("mirror", mirrorFault)]),
  ];
  const raised = raise(workspace, warnings);
  for (const alert of harms) if (alert.status === "acknowledged") raised.delete(harmWarning(alert).id);

  return {
    proposals: pending.map((proposal) => ({ ...proposal, new: added.some(({ id }) => id === proposal.id) })),
    warnings: warnings.map((warning) => ({ ...warning, new: raised.has(warning.id) })),
    metrics: {
      new_spans: intake.spans.added + intake.spans.updated,
      new_runs: intake.runs.added,
      runs: stats.total_runs,
      success_rate: stats.total_runs > stats.outcomes.unknown + stats.outcomes.cancelled ? stats.success_rate : null,
      ...measured,
      lessons: insights.length,
      new_lessons: insights_created.length,
      pending_proposals: pending.length,
      held_back_proposals: held_back,
      paused,
    },
  };
}

/** The alert as a runner reads it. The words that make its id are fixed, since runners and the journal hold such ids. */
function harmWarning({ id: alert_id, message, reasoning, lesson_ids: [lesson_id] }: Alert): Warning {
  const { id, kind } = plainWarning("harmful_lesson", `The lesson ${lesson_id} is not given any more. ${reasoning}`);
  return { id, kind, message: `${message} ${reasoning}`, evidence: { runs: 0, alert_id, lesson_id } };
}

function plainWarning(kind: Warning["kind"], message: string): Warning {
  return { id: stableId("warning", kind, message), kind, message, evidence: { runs: 0 } };
}

/** Records the warnings that were never given, or whose evidence has grown greatly since, and gives their ids. */
function raise({ journal }: Workspace, warnings: Warning[]): Set<string> {
  const written = new Documents<Warning>(journal, "warnings").update((given) =>
    maskSecretsIn(
      warnings.filter(({ id, evidence }) => {
        const earlier = given.get(id);
        return !earlier || hasGrownGreatly(earlier.evidence.runs, evidence.runs);
      }),
    ),
  );
  return new Set(written.map(({ id }) => id));
}
