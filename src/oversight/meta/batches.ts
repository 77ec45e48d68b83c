import { join } from "node:path";
import type { Alert } from "../../journal/alerts.ts";
import { Documents } from "../../journal/documents.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Stamp } from "../../journal/stamp.ts";
import { canonicalJson } from "../../model/json.ts";
import type { Lesson } from "../../model/lesson.ts";
import type { Proposal } from "../../model/proposal.ts";
import { makeIgnoredFolder, updateFile } from "../../system/files.ts";
import type { Application } from "./application/application.ts";
import type { Contradiction } from "./contradictions.ts";
import type { Drift } from "./drift.ts";
import type { Issue } from "./issues.ts";
import type { Quality } from "./quality.ts";

export interface DriftPoint {
  batch_id: string;
  at: string;
  drift_score: number | null;
}

/** What is measured on a batch of retrospections. */
export interface Measures {
  batch_id: string;
  session_ids: string[];
  policy_version: string;
  learning_quality_trend: Quality["direction"];
  trend: Quality;
  recurring_issues: Issue[];
  resolved_issues: Issue[];
  application_rate: number | null;
  application: Application;
  drift_score: number | null;
  drift: Drift;
  contradictions: Contradiction[];
}

/** Stored in the journal's `meta-retrospections` topic, and as .claude/cache/meta-retrospections/<batch>.json. */
export interface MetaRetrospection extends Measures {
  /** The same as batch_id. */
  id: string;
  sessions_analyzed: number;
  /** How many there were in all, from which the next automatic run is reckoned. */
  retrospections: number;
  /** Oldest first, this batch last. */
  drift_history: DriftPoint[];
  recommendations: Pick<Proposal, "id" | "title" | "reasoning" | "status" | "changes">[];
  alerts: Alert[];
  expired_lessons: Pick<Lesson, "id" | "text">[];
  /** Why nothing was proposed or expired, while learning is paused. */
  paused: string | null;
  reasoning: string;
  _meta: Stamp;
}

export function batchesOf(journal: Journal): Documents<MetaRetrospection> {
  return new Documents(journal, "meta-retrospections");
}

/** Oldest first. */
export function driftHistory(journal: Journal): DriftPoint[] {
  return batchesOf(journal)
    .all()
    .map(({ batch_id, drift_score, _meta }) => ({ batch_id, at: _meta.time, drift_score }));
}

/** Stores a batch unless only its time is new, and writes the copy that people and other tools read. */
export function keepBatch(journal: Journal, root: string, fresh: MetaRetrospection): [MetaRetrospection, string] {
  const gist = (batch: MetaRetrospection): string => canonicalJson({ ...batch, _meta: null, drift_history: null });
  let kept = fresh;
  batchesOf(journal).update((current) => {
    const known = current.get(fresh.id);
    kept = known && gist(known) === gist(fresh) ? known : fresh;
    return [kept];
  });
  const folder = join(root, ".claude", "cache", "meta-retrospections");
  const path = join(folder, `${kept.id}.json`);
  makeIgnoredFolder(folder);
  updateFile(path, `${JSON.stringify(kept, null, 2)}\n`);
  return [kept, path];
}
