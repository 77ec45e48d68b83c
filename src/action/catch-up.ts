import { keepFault } from "../journal/faults.ts";
import { isKept } from "../learning/cache.ts";
import { FINDINGS_CACHE, findings } from "../learning/findings.ts";
import { openRunIndex } from "../learning/retrieval/run-index.ts";
import { messageOf } from "../model/errors.ts";
import type { Workspace } from "../store/workspace.ts";
import { currentSurvey, SURVEY_CACHE } from "./survey.ts";

/** Findings and the survey read every run, so in a larger store they wait until somebody asks. */
const MOST_RUNS_TO_STUDY = 1000;

/**
 * What a writer calls when it is done, so that the next reader need not wait: compacts waiting spans, adds what changed
 * to the run index, and renews what `status` and `learn` have kept. A fault is logged, since the write itself stands.
 */
export async function catchUp(workspace: Workspace): Promise<void> {
  const { store, journal } = workspace;
  try {
    (await openRunIndex(workspace)).close();
    if (!store.exists || store.workCount() > MOST_RUNS_TO_STUDY) return;
    if (isKept(workspace, FINDINGS_CACHE)) await findings(workspace);
    if (isKept(workspace, SURVEY_CACHE)) await currentSurvey(workspace);
  } catch (error) {
    keepFault(journal, "catching up", messageOf(error));
  }
}
