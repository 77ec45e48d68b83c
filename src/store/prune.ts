import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { namesIn } from "../system/files.ts";
import { publish } from "./catalog.ts";
import { writeColdFiles } from "./cold-writer.ts";
import { compact } from "./compaction.ts";
import type { Session } from "./duckdb.ts";
import { coldRowsSql } from "./file-views.ts";
import { coldViewStatements } from "./fold.ts";
import { type Layout, uniqueId } from "./layout.ts";
import { type ColdFile, type ColdKind, DEAD_KEYS } from "./manifest.ts";
import { GRACE_MS } from "./sweep.ts";
import type { Workspace } from "./workspace.ts";

export interface PruneOptions {
  olderThanMs: number;
  /** Counts what would go, and deletes nothing. */
  dryRun?: boolean;
}

export interface Pruned {
  /** What ended before this time. */
  before: string;
  dry_run: boolean;
  traces: number;
  spans: number;
  run_records: number;
}

type Counts = Pick<Pruned, "traces" | "spans" | "run_records">;

/** Deletes whole traces that ended, and run records from, before a time. The journal is never touched. */
export async function prune(
  { store, clock }: Workspace,
  { olderThanMs, dryRun = false }: PruneOptions,
): Promise<Pruned> {
  const before = new Date(Math.max(0, clock().getTime() - olderThanMs)).toISOString();
  const isOld = {
    trace: `greatest(start_time, end_time) < timestamp '${before}'`,
    run: `coalesce(timestamp, created_at) < timestamp '${before}'`,
  };
  const countSql = (traces: string, records: string): string => `
    select count(*) filter (spans > 0) as traces, coalesce(sum(spans), 0) as spans,
      (select count(*) from ${records} where ${isOld.run}) as run_records
    from ${traces} where ${isOld.trace}`;
  let [counts] = (await store.query<Counts>(countSql("traces", "internal.records"))) as [Counts];
  if (dryRun || counts.traces + counts.run_records === 0) return { before, dry_run: dryRun, ...counts };

  await store.write((writer, upkeep) =>
    upkeep.exclusively(async () => {
      const { database, layout } = writer;
      const manifest = await compact(writer);
      const files = await writer.frugally((own) =>
        own.session(async (session) => {
          await session.run(coldViewStatements(layout, manifest.files).join(";\n"));
          await session.run(`create temporary table old as
          from internal.cold_traces anti join internal.dead on version = dead.id where ${isOld.trace}`);
          [counts] = (await session.query<Counts>(countSql("old", "internal.cold_runs"))) as [Counts];
          return withoutOld(session, layout, manifest.files, isOld.run);
        }),
      );
      await publish(database, layout, manifest, { ...manifest, files, fingerprint: uniqueId(), deletion: uniqueId() });
    }),
  );
  // Caches quote the text of runs. Without the bookmarks, the watcher would bring the pruned files back.
  const cache = join(store.path, "cache");
  for (const name of namesIn(cache))
    if (name !== "bookmarks") rmSync(join(cache, name), { recursive: true, force: true });
  // The old files go once no reader can be about to open them.
  await sleep(GRACE_MS);
  await store.compact();
  return { before, dry_run: false, ...counts };
}

async function withoutOld(session: Session, layout: Layout, files: ColdFile[], isOldRun: string): Promise<ColdFile[]> {
  const write = (kind: ColdKind, rows: string): Promise<ColdFile[]> =>
    writeColdFiles(session, layout, { [kind]: rows });
  const kept: ColdFile[] = [];
  for (const file of files.filter(({ kind }) => kind !== "dead")) {
    const isOld = { runs: isOldRun, grams: "false" }[file.kind as string] ?? "trace_id in (select trace_id from old)";
    const rows = `from (${coldRowsSql(layout, file.kind, [file])})`;
    const affected = await session.query(`select 1 ${rows} where ${isOld} limit 1`);
    kept.push(...(affected.length === 0 ? [file] : await write(file.kind, `${rows} where not (${isOld})`)));
  }
  const takenBack = await write(
    "grams",
    `with old_calls as (from (from internal.cold_agents union all by name from internal.cold_calls) semi join old using (version)),
     old_steps as (select * replace (-1 as weight) from internal.steps_of('old_calls') where not is_counted_late)
     from internal.grams_of('old_steps')`,
  );
  // A dead id must go with its row, or it would strike the same span when that is ingested again.
  const ids = Object.entries(DEAD_KEYS).map(
    ([kind, key]) => `select ${key} as id, '${kind}' as kind from (${coldRowsSql(layout, kind as ColdKind, kept)})`,
  );
  const dead = await write("dead", `from internal.dead semi join (${ids.join(" union all ")}) using (id, kind)`);
  return [...kept, ...takenBack, ...dead];
}
