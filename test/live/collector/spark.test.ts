import { test } from "vitest";
import { spanloopJson } from "../../support/cli.ts";
import { dataPath, scratch } from "../../support/scratch.ts";
import { installed } from "../installed.ts";
import { expectSparkToAgree, exportAndMerge } from "./spark.ts";

/** Third-party data sets. Each stands for one host. */
const INPUTS = [
  "traces/sideseat",
  "traces/strands-evals",
  "span-yaml/generated/tier-violation",
  "runs/tau-airline.jsonl.gz",
];

// CI never skips it: without the data, it fails there.
test.runIf(installed.collector && (process.env.SPANLOOP_DATA || process.env.CI))(
  "Spark gives DuckDB's answers on real traces and runs",
  { timeout: 600_000 },
  async () => {
    const hosts = INPUTS.map(() => scratch());
    for (const [place, input] of INPUTS.entries()) await spanloopJson(hosts[place], ["ingest", dataPath(input)]);
    const { exports, merged } = await exportAndMerge(hosts);
    await expectSparkToAgree(exports, merged);
  },
);
