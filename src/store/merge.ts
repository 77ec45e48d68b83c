import { sum } from "../statistics/summaries.ts";
import { type ColdQueries, writeColdFiles } from "./cold-writer.ts";
import { coldRowsSql } from "./file-views.ts";
import type { Layout } from "./layout.ts";
import type { ColdFile } from "./manifest.ts";
import { COLD_KINDS, type ColdKind, TABLES } from "./tables.ts";
import type { Writer } from "./writer.ts";

const FILES_PER_MERGE = 8;
const SEALED_AT = { rows: 120_000, bytes: 32_000_000 };

function isSealed({ kind, rows, bytes }: ColdFile): boolean {
  const limits = (kind !== "dead" && TABLES[kind].sealedAt) || SEALED_AT;
  return rows >= limits.rows || bytes >= limits.bytes;
}

/** The files of a kind that are worth making one. A large file waits until the small ones add up to three times its size. */
function dueFor(kind: ColdKind, files: ColdFile[]): ColdFile[] {
  const open = files.filter((file) => file.kind === kind && !isSealed(file)).sort((a, b) => b.rows - a.rows);
  for (const [place, largest] of open.entries()) {
    const smaller = open.slice(place + 1);
    if (smaller.length + 1 < FILES_PER_MERGE) break;
    if (largest.rows * 3 <= sum(smaller.map(({ rows }) => rows)))
      return files.filter((file) => file === largest || smaller.includes(file));
  }
  return [];
}

/** Merges small files, so that their number grows only with the logarithm of the writes. Dead rows are dropped. */
export async function mergeSmallFiles(writer: Writer, given: ColdFile[]): Promise<ColdFile[]> {
  let files = given;
  for (const kind of COLD_KINDS) {
    const due = dueFor(kind, files);
    if (due.length === 0) continue;
    const queries = mergeQueries(writer.layout, kind, due, files);
    const merged = await writer.frugally((database) =>
      database.session((session) => writeColdFiles(session, writer.layout, queries)),
    );
    const isReplaced = (file: ColdFile): boolean => (file.kind === kind ? due.includes(file) : file.kind in queries);
    files = [...files.filter((file) => !isReplaced(file)), ...merged];
  }
  return files;
}

/** What takes the place of the due files, and of all tombstones when they may name rows of their kind. */
function mergeQueries(layout: Layout, kind: ColdKind, due: ColdFile[], files: ColdFile[]): ColdQueries {
  const rows = `(${coldRowsSql(layout, kind, due)})`;
  const key = kind !== "dead" && TABLES[kind].replacedIn && TABLES[kind].key;
  if (!key || !files.some((file) => file.kind === "dead")) return { [kind]: `from ${rows}` };
  const dead = `(${coldRowsSql(layout, "dead", files)}) as dead`;
  return {
    [kind]: `select * from ${rows} anti join ${dead} on ${key} = dead.id`,
    dead: `select * from ${dead} where kind <> '${kind}' or id not in (select ${key} from ${rows})`,
  };
}
