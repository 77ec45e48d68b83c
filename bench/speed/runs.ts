import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../src/statistics/random.ts";
import { duration } from "../../src/text/format.ts";
import { markdownTable } from "../learning/support/markdown.ts";
import {
  BARE_DUCKDB,
  command,
  EMPTY_NODE,
  EXEC,
  HEADS,
  INGEST_RECORD,
  rowOf,
  rowsAfter,
  type Subject,
  subjects,
} from "./support/after-write.ts";
import { wordsFrom } from "./support/load.ts";
import { inTurns, ratios, spanloop, spread } from "./support/measure.ts";
import { temporaryFolder } from "./support/receivers.ts";

/** One run in 25 touched a file of this name. */
const BROAD_TASK = "file7.ts";

/** A project for each build with this many seeded run records, four to a task, and the text of one task. */
function projectsWith(count: number): { all: Subject[]; folder: string; task: string } {
  const random = seededRandom(2);
  const words = wordsFrom(random);
  const below = (limit: number): number => Math.floor(random() * limit);
  const tasks = Array.from({ length: count / 4 }, () => words(200));
  const records = Array.from({ length: count }, (_, number) => {
    const tools = Array.from({ length: 3 + below(10) }, () => `tool_${below(12)}`);
    const hasFailed = random() < (tools.includes("tool_0") ? 0.5 : 0.3);
    return JSON.stringify({
      id: `run-${number}`,
      task: tasks[number >> 2],
      outcome: hasFailed ? "failure" : "success",
      timestamp: new Date(Date.UTC(2026, 0) + number * 60_000).toISOString(),
      duration_seconds: 10 + below(2000),
      agent: `agent-${below(8)}`,
      tags: [`area-${(number >> 2) % 30}`],
      tools_used: tools,
      files_touched: Array.from({ length: 1 + below(3) }, () => `src/part${below(40)}/file${below(50)}.ts`),
      error_message: hasFailed
        ? [`timeout after ${below(90)} s`, `no such file: file${below(50)}.ts`, `${below(9)} tests failed`][below(3)]
        : undefined,
    });
  });
  const all = subjects(temporaryFolder, (subject) => {
    writeFileSync(join(subject.folder, "runs.jsonl"), records.join("\n"));
    subject.run("ingest", "runs.jsonl");
  });
  return { all, folder: (all[0] as Subject).folder, task: (tasks[7] as string).slice(0, 80) };
}

/** On a copy, so that no turn profits from what an earlier one left in the store. */
function firstAnalysis(folder: string): { ms: number } {
  const copy = temporaryFolder();
  cpSync(join(folder, ".spanloop"), join(copy, ".spanloop"), { recursive: true });
  spanloop(copy, "sql", "select 1");
  return spanloop(copy, "analyze");
}

export default async function runs(): Promise<string> {
  const [small, { all, folder, task }] = [projectsWith(10_000), projectsWith(100_000)];
  const analyze = inTurns({ large: () => firstAnalysis(folder), small: () => firstAnalysis(small.folder) }, 3);
  spanloop(folder, "learn");
  const ms = inTurns({
    floor: () => spanloop(folder, "sql", "select 1"),
    query: () => spanloop(folder, "query", task),
    learn: () => spanloop(folder, "learn"),
  });
  const prompts = [
    { name: "The prompt hook", run: (subject: Subject) => subject.prompt(task) },
    { name: "The prompt hook with thousands of matches", run: (subject: Subject) => subject.prompt(BROAD_TASK) },
  ];
  const afterWrites = [
    ...rowsAfter(all, [INGEST_RECORD, EXEC], prompts, EMPTY_NODE),
    ...rowsAfter(all, [INGEST_RECORD, EXEC], [command("query", task)], BARE_DUCKDB),
    ...[INGEST_RECORD, EXEC].map((write) => rowOf(all, write, BARE_DUCKDB)),
  ];
  const floor = `\`sql "select 1"\`: ${spread(ms.floor, duration)}`;
  return `### 100,000 runs\n\n${markdownTable(
    ["Measure", "Result", "Beside it", "Ratio"],
    [
      ["`query`", spread(ms.query, duration), floor, ratios(ms.query, ms.floor)],
      ["`learn` with nothing new", spread(ms.learn, duration), floor, ratios(ms.learn, ms.floor)],
      [
        "`analyze`",
        spread(analyze.large, duration),
        `on 10,000 runs: ${spread(analyze.small, duration)}`,
        ratios(analyze.large, analyze.small),
      ],
    ],
  )}\n\n${markdownTable(HEADS, afterWrites)}`;
}
