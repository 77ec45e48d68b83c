// The index has two parts in <store>/cache: a large base that is seldom built, and a small recent part with the runs
// that have been added or changed since. While it is current, reading it needs no DuckDB.
import type { Workspace } from "../../store/workspace.ts";
import { cachePath, keepInCache, rulesVersion } from "../cache.ts";
import { FINGERPRINT, learnedFrom, runsAndCalls } from "../runs.ts";
import { ArrayFile } from "./array-file.ts";
import { encodePart, type IndexPart, type PartMeta } from "./index-part.ts";

const BASE = "runs-base.index";
const RECENT = "runs-recent.index";
const MOST_RECENT_RUNS = 2000;

export interface RunIndex {
  /** Each with the places of the runs in it that count no more. */
  parts: { part: IndexPart; dropped: number[] }[];
  close(): void;
}

/** The index of all runs and nested calls, brought up to date first. */
export async function openRunIndex(workspace: Workspace): Promise<RunIndex> {
  if (!workspace.store.exists) return indexOf(null, null);
  // Read before the runs are, so that a write in between makes the index stale and never wrong.
  const meta = { rules: rulesVersion(workspace), version: workspace.store.version() };
  const base: IndexPart | null = ArrayFile.open(cachePath(workspace, BASE));
  if (base?.meta.rules === meta.rules) {
    if (base.meta.version === meta.version) return indexOf(base, null);
    const recent = await recentPart(workspace, meta, base).catch((error: unknown) => {
      base.close();
      throw error;
    });
    if (recent) return indexOf(base, recent);
  }
  base?.close();
  return indexOf(await built(workspace, BASE, meta), null);
}

/** Null when so much has changed that the base should be built again. */
async function recentPart(workspace: Workspace, meta: PartMeta, base: IndexPart): Promise<IndexPart | null> {
  const kept: IndexPart | null = ArrayFile.open(cachePath(workspace, RECENT));
  const { rules, version, base: keptBase } = kept?.meta ?? {};
  if (rules === meta.rules && version === meta.version && keptBase?.id === base.meta.id) return kept;
  kept?.close();
  const { table } = await learnedFrom(workspace.store);
  const [row] = await workspace.store.query<{ fingerprints: number[] | null }>(
    `select list(${FINGERPRINT}) as fingerprints from ${table} as run`,
  );
  const added = new Set(row?.fingerprints);
  const dropped: number[] = [];
  base.read("fingerprints").forEach((fingerprint, place) => {
    if (!added.delete(fingerprint)) dropped.push(place);
  });
  if (added.size + dropped.length > Math.min(MOST_RECENT_RUNS, base.meta.runs / 4)) return null;
  return built(workspace, RECENT, { ...meta, base: { id: base.meta.id, dropped } }, [...added]);
}

async function built(workspace: Workspace, name: string, meta: PartMeta, only?: number[]): Promise<IndexPart> {
  const condition = only ? `${FINGERPRINT} in (select unnest($only::double[]))` : "true";
  const runs = only?.length === 0 ? [] : await runsAndCalls(workspace, condition, only && { only: only.map(String) });
  const bytes = encodePart(meta, runs, workspace.project.settings.learning.patterns);
  keepInCache(workspace, name, bytes);
  return ArrayFile.inMemory(bytes);
}

function indexOf(base: IndexPart | null, recent: IndexPart | null): RunIndex {
  const parts = [
    ...(base ? [{ part: base, dropped: recent?.meta.base?.dropped ?? [] }] : []),
    ...(recent ? [{ part: recent, dropped: [] }] : []),
  ];
  return {
    parts,
    close() {
      for (const { part } of parts) part.close();
    },
  };
}
