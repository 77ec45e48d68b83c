import { existsSync } from "node:fs";
import { join } from "node:path";
import { FORMAT_VERSION, storeExists } from "../config/store-folder.ts";
import { UserError } from "../model/errors.ts";
import type { Facts } from "../model/facts.ts";
import { isObject, parseJson } from "../model/json.ts";
import type { RunRecord } from "../model/run.ts";
import { sum } from "../statistics/summaries.ts";
import { readText } from "../system/files.ts";
import { sqlText } from "../text/escape.ts";
import { RUN_COLUMNS } from "./columns.ts";
import { Database } from "./duckdb.ts";
import { fileViewStatements } from "./file-views.ts";
import { Layout, literalPattern } from "./layout.ts";
import { manifestAsItIs } from "./manifest.ts";
import { RAW_SPAN_SQL, type StoredSpan, spanOf } from "./rows.ts";
import { SNAPSHOT_FILE } from "./snapshot.ts";

export function isStoreOrExport(folder: string): boolean {
  return (
    existsSync(join(folder, SNAPSHOT_FILE)) || ["FORMAT", ".gitignore"].every((name) => existsSync(join(folder, name)))
  );
}

/** The facts of another store or of an export, which is only read. `bytes` tells how much memory a piece takes. */
export async function* foreignFacts(folder: string): AsyncIterable<Facts & { bytes: number }> {
  const { database, spans, records } = await openFolder(folder);
  try {
    for (const table of spans) {
      const sql = `select ${RAW_SPAN_SQL}, strlen(attributes) + strlen(events) as bytes ${table}`;
      for await (const rows of database.stream<StoredSpan & { bytes: number }>(sql)) {
        yield { spans: rows.map(spanOf), bytes: sum(rows.map(({ bytes }) => bytes)) };
      }
    }
    for (const table of records) {
      for await (const runs of database.stream<RunRecord>(`select ${Object.keys(RUN_COLUMNS).join(", ")} ${table}`)) {
        yield { runs, bytes: JSON.stringify(runs).length };
      }
    }
  } finally {
    database.close();
  }
}

async function openFolder(folder: string): Promise<{ database: Database; spans: string[]; records: string[] }> {
  const note = readText(join(folder, SNAPSHOT_FILE));
  if (note === null) {
    const layout = new Layout(folder);
    // Only the views of its files: another release may have labelled and derived them.
    const database = await Database.open();
    await database.run(fileViewStatements(layout, storeExists(folder) ? manifestAsItIs(layout) : null).join(";\n"));
    return {
      database,
      spans: ["from internal.cold_spans anti join internal.dead on row_id = dead.id", "from internal.hot_spans"],
      records: ["from internal.cold_runs", "from internal.hot_runs"],
    };
  }
  const snapshot = parseJson(note);
  if (!isObject(snapshot) || !isObject(snapshot.tables)) throw new UserError(`its ${SNAPSHOT_FILE} is damaged`);
  if (Number(snapshot.format) > FORMAT_VERSION)
    throw new UserError(`it has format ${snapshot.format}, which needs a newer spanloop`);
  const { tables } = snapshot;
  const table = (name: string, extra = ""): string[] =>
    tables[name]
      ? [
          `from (select *${extra} from read_parquet(${sqlText(join(literalPattern(folder), name, "*", "*.parquet"))}, hive_partitioning = false))`,
        ]
      : [];
  return {
    database: await Database.open(),
    spans: [...table("spans", ", false as is_retracted"), ...table("internal/retractions")],
    records: table("internal/records"),
  };
}
