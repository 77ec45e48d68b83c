import { loadPolicy } from "../../config/human-policy.ts";
import type { Alert } from "../../journal/alerts.ts";
import { retrospectionsOf } from "../../learning/retrospection/store.ts";
import type { Workspace } from "../../store/workspace.ts";
import { batchesOf } from "./batches.ts";
import { metaRetrospect } from "./meta-retrospect.ts";

/** Runs a meta-retrospection when enough sessions have passed since the last one. Gives the alerts that it opened. */
export async function afterSession(workspace: Workspace): Promise<Alert[]> {
  const { project, journal } = workspace;
  const { every_sessions } = loadPolicy(project).meta_retrospection;
  if (every_sessions === 0) return [];
  const judged = batchesOf(journal)
    .all()
    .reduce((most, { retrospections }) => Math.max(most, retrospections), 0);
  if (retrospectionsOf(journal).all().length < judged + every_sessions) return [];
  const { batch, opened } = await metaRetrospect(workspace);
  if (batch) {
    const { batch_id, sessions_analyzed, reasoning, _meta } = batch;
    const alerts = opened.map(({ id }) => id);
    journal.log("meta-retrospect", { batch_id, sessions_analyzed, alerts, reasoning, _meta });
  }
  return opened;
}
