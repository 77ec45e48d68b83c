import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runProgram } from "../../src/system/run-program.ts";
import { CLI, spanloop, spanloopJson } from "../support/cli.ts";
import { agent, workspaceWith } from "../support/facts.ts";
import { scratch } from "../support/scratch.ts";
import { TIERS } from "./team.ts";

const otlpSpan = (name: string, spanId: string, parentSpanId = "") => ({
  traceId: "ab".repeat(16),
  spanId,
  parentSpanId,
  name,
  startTimeUnixNano: "1772323200000000000",
  endTimeUnixNano: "1772323201000000000",
  attributes: Object.entries({ "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name }).map(
    ([key, stringValue]) => ({ key, value: { stringValue } }),
  ),
});

const bossSpawns = (child: string) =>
  JSON.stringify({
    resourceSpans: [
      { scopeSpans: [{ spans: [otlpSpan("boss", "01".repeat(8)), otlpSpan(child, "02".repeat(8), "01".repeat(8))] }] },
    ],
  });

const SENDER = `console.log("working");
await fetch(process.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, { method: "POST", headers: { "content-type": "application/json" }, body: process.argv[2] });
process.exit(Number(process.argv[3]));`;

const GRPC_SENDER = `const { NodeSDK, api } = require("@opentelemetry/sdk-node");
const { OTLPTraceExporter } = require("@opentelemetry/exporter-trace-otlp-grpc");
const sdk = new NodeSDK({ traceExporter: new OTLPTraceExporter(), metricReaders: [], logRecordProcessors: [] });
sdk.start();
const call = (name, work) =>
  api.trace.getTracer("t").startActiveSpan(name, { attributes: { "agent.name": name } }, (span) => (work?.(), span.end()));
call("boss", () => call("coder"));
sdk.shutdown();`;

test("check on paths leaves no store, and a record that it could not read keeps it from passing", async () => {
  const folder = scratch({
    "spanloop.yaml": TIERS,
    "bad.json": bossSpawns("coder"),
    "torn.jsonl": `${bossSpawns("lead")}\n{"resourceSpans": [\n`,
  });
  const env = { TMPDIR: scratch() };
  expect((await spanloop(folder, ["check", "bad.json"], { env })).code).toBe(2);
  expect(await spanloop(folder, ["check", "torn.jsonl"], { env })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("torn.jsonl line 2"),
  });
  expect(existsSync(join(folder, ".spanloop"))).toBe(false);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test("check runs a command and judges what it exports; the command's failure fails it too", async () => {
  const folder = scratch({ "spanloop.yaml": TIERS, "send.mjs": SENDER });
  const run = (child: string, code: number) =>
    spanloop(folder, ["check", "--json", "--", process.execPath, "send.mjs", bossSpawns(child), `${code}`]);
  const passed = await run("lead", 0);
  expect(passed).toMatchObject({ code: 0, stderr: "working\n" });
  expect(JSON.parse(passed.stdout).compliance.allowed).toBe(1);
  expect((await run("coder", 0)).code).toBe(2);
  expect(await run("lead", 7)).toMatchObject({ code: 1, stdout: expect.stringContaining("exited with code 7") });
});

test("check takes spans from a gRPC exporter that the program chose in code", async () => {
  const folder = scratch({ "spanloop.yaml": TIERS, "send.cjs": GRPC_SENDER });
  const env = { NODE_PATH: join(CLI, "../../node_modules") };
  const { code, stdout } = await spanloop(folder, ["check", "--", process.execPath, "send.cjs"], { env });
  expect([code, stdout]).toEqual([2, expect.stringContaining("boss → coder")]);
});

test("check says when a command sent nothing, and which files it passed over", async () => {
  const folder = scratch({ "traces/notes.txt": "hello" });
  expect(await spanloop(folder, ["check", "--", "true"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("sent no spans"),
  });
  expect(await spanloop(folder, ["check", "traces"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("traces/notes.txt"),
  });
});

test("a reader that stops early is no error, and output that cannot be written is one sentence", async () => {
  const shell = (script: string) =>
    runProgram(["bash", "-o", "pipefail", "-c", script, process.execPath, CLI], { cwd: scratch() });
  expect(await shell('"$0" "$1" sql --csv "from range(100000)" | head -1')).toMatchObject({
    code: 0,
    stdout: "range\n",
  });
  expect(await shell('touch out; "$0" "$1" version 1<out')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Error: The output could not be written .*\n$/),
  });
});

test("a query may begin with a comment", async () => {
  expect(await spanloopJson(scratch(), ["sql", "-- how many\nselect 1 as n"])).toEqual([{ n: 1 }]);
});

test.each([
  [["sql", "--cvs", "select 1"], "unknown option '--cvs'"],
  [["sql", "select", "1"], "in quotes"],
  [["stats", "--db", ""], "Give a path"],
  [["stats", "--since", "1d", "--until", "7d"], "earlier than --until"],
])("%j is refused", async (words, message) => {
  expect(await spanloop(scratch(), words)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("check judges a spanloop exec inside its command", { tags: "slow" }, async () => {
  const folder = scratch({ "spanloop.yaml": TIERS });
  const exec = (name: string) => [process.execPath, CLI, "exec", "--agent", name, "--task", "t", "--"];
  const { code, stdout } = await spanloop(folder, ["check", "--", ...exec("boss"), ...exec("coder"), "true"]);
  expect(code).toBe(2);
  expect(stdout).toContain("boss → coder");
  expect(readdirSync(folder)).toEqual(["spanloop.yaml"]);
});

test("sql is raw and read-only, in JSON, CSV and a table, while other commands mask secrets", async () => {
  const task = "use password=hunter22";
  const { project } = await workspaceWith([agent("=a,b", { attributes: { "agent.task": task } })]);
  const query =
    "select agent, task, count(*) as calls, null as nothing, '{\"a\": 1}'::json as data from agent_calls group by all";
  expect(await spanloopJson(project.root, ["sql", "-"], { input: `\ufeff${query};\r\n` })).toEqual([
    { agent: "=a,b", task, calls: 1, nothing: null, data: { a: 1 } },
  ]);
  expect((await spanloop(project.root, ["sql", "--csv", query])).stdout).toBe(
    `agent,task,calls,nothing,data\n"'=a,b",${task},1,,"{""a"":1}"\n`,
  );
  expect(
    await spanloop(project.root, ["sql", "--limit", "1", "select null as a, range as n from range(5)"]),
  ).toMatchObject({
    stdout: "a     n\nNULL  0\n",
    stderr: expect.stringContaining("more than 1 row"),
  });
  expect((await spanloop(project.root, ["sql", "copy (select 1) to 'out.csv'"])).code).toBe(1);
  expect((await spanloopJson(project.root, ["tree", "t1"])).nodes[0].task).toBe("use password=[secret]");
});

test("init takes the old tool's --db", async () => {
  const folder = scratch();
  expect((await spanloop(folder, ["init", "--db", "data/loop.db"])).code).toBe(0);
  expect(existsSync(join(folder, "data/loop.db.spanloop/spanloop.duckdb"))).toBe(true);
});
