import { join, resolve } from "node:path";
import { expect } from "vitest";
import { runProgram } from "../../../src/system/run-program.ts";
import { spanloopJson } from "../../support/cli.ts";
import { scratch } from "../../support/scratch.ts";
import { installed } from "../installed.ts";
import { comparable, storeIn } from "./rows.ts";

const SETTINGS = ["spark.ui.enabled=false", "spark.sql.shuffle.partitions=4", "spark.driver.host=127.0.0.1"];

/** Exports the store of each host's project, and merges the exports in a new project. */
export async function exportAndMerge(hosts: string[]) {
  for (const host of hosts) await spanloopJson(host, ["export", "export"]);
  const exports = hosts.map((host) => join(host, "export"));
  const merged = scratch();
  await spanloopJson(merged, ["ingest", ...exports]);
  return { exports, merged };
}

/** Spark, on two executor processes, reads from the exports what DuckDB reads from the merged store. */
export async function expectSparkToAgree(exports: string[], merged: string) {
  const { executors, ...answers } = await sparkAnswers(exports);
  expect(executors).toBe(2);
  expect(Object.keys(answers)).toEqual(["agent_stats", "sequences", "spawns"]);
  const store = storeIn(merged);
  for (const [view, rows] of Object.entries<object[]>(answers)) {
    expect(rows, view).not.toEqual([]);
    expect(comparable(rows), view).toEqual(comparable(await store.query(`from ${view}`)));
  }
}

async function sparkAnswers(exports: string[]) {
  const cwd = scratch();
  const env = {
    HOME: cwd,
    PATH: `${installed.collector.sparkTools}:${process.env.PATH}`,
    SPARK_LOCAL_DIRS: cwd,
    SPARK_LOCAL_IP: "127.0.0.1",
    SPARK_LOCAL_HOSTNAME: "localhost",
    SPARK_SCALA_VERSION: "2.13",
  };
  const home = (await runProgram(["find_spark_home.py"], { cwd, env })).stdout.trim();
  const options = ["--master", "local-cluster[2,1,1024]", ...SETTINGS.flatMap((setting) => ["--conf", setting])];
  const { code, stdout, stderr } = await runProgram(
    ["spark-submit", ...options, resolve("spark/analyses.py"), ...exports],
    { cwd, env: { ...env, SPARK_HOME: home }, timeoutMs: 480_000 },
  );
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}
