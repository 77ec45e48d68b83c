// A store's folder:
//   hot/<epoch>-<id>.<bytes>.<rules>.<kind>.parquet   one write each, as it was acknowledged
//   cold/<id>.<kind>.parquet                          compacted facts and what is derived from them
//   gen/<n>.json, .duckdb, .<long name>               a generation: its manifest, its catalog of views, its sentinel
//   spanloop.duckdb                                   a second name of the newest catalog
//   EPOCH                                             the epoch that writers put in their file names
import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { sqlText } from "../text/escape.ts";

export class Layout {
  readonly hot: string;
  readonly cold: string;
  readonly generations: string;
  readonly temporary: string;
  readonly catalog: string;
  readonly epoch: string;
  readonly policy: string;
  readonly lock: string;

  constructor(readonly root: string) {
    this.hot = join(root, "hot");
    this.cold = join(root, "cold");
    this.generations = join(root, "gen");
    this.temporary = join(root, "tmp");
    this.catalog = join(root, "spanloop.duckdb");
    this.epoch = join(root, "EPOCH");
    this.policy = join(root, "policy.json");
    this.lock = join(root, "compaction.lock");
  }

  makeFolders(): void {
    for (const folder of [this.hot, this.cold, this.generations, this.temporary])
      mkdirSync(folder, { recursive: true });
  }

  manifestOf(generation: number): string {
    return join(this.generations, `${padded(generation)}.json`);
  }

  catalogOf(generation: number): string {
    return join(this.generations, `${padded(generation)}.duckdb`);
  }

  /** A generation's views read this file, so DuckDB's "no files found" error quotes its name once it is deleted. */
  sentinelOf(generation: number): string {
    return join(
      this.generations,
      `${padded(generation)}.this-connection-is-out-of-date--reconnect-to-spanloop.duckdb.csv`,
    );
  }

  /** A new name for work in progress. It starts with our process id, so that what a killed process left can be told. */
  draft(extension: string): string {
    return join(this.temporary, `${process.pid}-${uniqueId()}.${extension}`);
  }
}

/** For the views of a store that has no files. */
export const NOWHERE = new Layout("/nonexistent");

export function padded(number: number): string {
  return String(number).padStart(10, "0");
}

export function uniqueId(): string {
  return randomBytes(8).toString("hex");
}

/** DuckDB takes every path that it reads for a pattern. */
export function literalPattern(path: string): string {
  return path.replace(/[*?[]/g, "[$&]");
}

export function readParquetSql(paths: string[], options = ""): string {
  return `read_parquet([${paths.map((path) => sqlText(literalPattern(path))).join(", ")}], hive_partitioning = false${options})`;
}
