import { existsSync } from "node:fs";
import { join } from "node:path";
import { FORMAT_VERSION, storeExists } from "../config/store-folder.ts";
import { UserError } from "../model/errors.ts";
import type { Facts } from "../model/facts.ts";
import { isObject, parseJson } from "../model/json.ts";
import { readText } from "../system/files.ts";
import { sqlText } from "../text/escape.ts";
import { backlogOf } from "./compaction.ts";
import { Database } from "./duckdb.ts";
import { givenFacts } from "./given-facts.ts";
import { Layout, literalPattern, readParquetSql } from "./layout.ts";
import { coldFactFiles, manifestAsItIs } from "./manifest.ts";
import { SNAPSHOT_FILE } from "./snapshot.ts";
import { FACT_KINDS, FACT_TABLES, type FactKind } from "./tables.ts";

export function isStoreOrExport(folder: string): boolean {
  return (
    existsSync(join(folder, SNAPSHOT_FILE)) || ["FORMAT", ".gitignore"].every((name) => existsSync(join(folder, name)))
  );
}

/** The facts of another store or of an export, which is only read. */
export async function* foreignFacts(folder: string): AsyncIterable<Facts & { bytes: number }> {
  const note = readText(join(folder, SNAPSHOT_FILE));
  const filesOf = note === null ? filesOfStore(folder) : filesOfExport(folder, note);
  const database = await Database.open();
  try {
    for (const kind of FACT_KINDS) for (const files of filesOf(kind)) yield* givenFacts(database, kind, files);
  } finally {
    database.close();
  }
}

/** Gives calls of read_parquet. */
type FilesOf = (kind: FactKind) => string[];

function filesOfStore(folder: string): FilesOf {
  const layout = new Layout(folder);
  const manifest = storeExists(folder) ? manifestAsItIs(layout) : null;
  const groups = [coldFactFiles(layout, manifest?.files.map(({ name }) => name) ?? []), backlogOf(layout, manifest)];
  return (kind) =>
    groups.flatMap((files) => {
      const paths = files.filter((file) => file.kind === kind).map(({ path }) => path);
      return paths.length > 0 ? readParquetSql(paths, ", union_by_name = true") : [];
    });
}

function filesOfExport(folder: string, note: string): FilesOf {
  const snapshot = parseJson(note);
  if (!isObject(snapshot) || !isObject(snapshot.tables)) throw new UserError(`its ${SNAPSHOT_FILE} is damaged`);
  if (Number(snapshot.format) > FORMAT_VERSION)
    throw new UserError(`it has format ${snapshot.format}, which needs a newer spanloop`);
  const { tables } = snapshot;
  return (kind) =>
    Object.keys(FACT_TABLES[kind].exports)
      .filter((name) => tables[name])
      .map(
        (name) =>
          `read_parquet(${sqlText(join(literalPattern(folder), name, "*", "*.parquet"))}, hive_partitioning = false)`,
      );
}
