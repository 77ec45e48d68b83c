import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { runProgram } from "../../src/system/run-program.ts";
import { COUNTS, stress } from "../store/stress.ts";
import { agent, run, tool, workspaceWith } from "../support/facts.ts";

const toolPath = (name) => join(process.env.SPANLOOP_TEST_TOOLS ?? "", name);

async function stockCli(storePath, sql) {
  const { code, stdout, stderr } = await runProgram([
    toolPath("duckdb"),
    "-readonly",
    "-json",
    join(storePath, "spanloop.duckdb"),
    sql,
  ]);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout || "[]");
}

const PYTHON = `
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
# A query that takes over two seconds would draw it on stdout, among the answers.
connection.execute("set enable_progress_bar = false")
for sql in sys.stdin:
    total, distinct = connection.sql(sql).fetchone()
    print(json.dumps({"total": total, "distinct_spans": distinct}), flush=True)
`;

test("the stock CLI and a Python connection held open read right through ingest, compaction and kills", async () => {
  const figures = await stress((storePath) => {
    const python = spawn(toolPath("python"), ["-c", PYTHON, join(storePath, "spanloop.duckdb")], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    onTestFinished(() => void python.kill());
    const answers = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
    const askPython = async () => {
      python.stdin.write(`${COUNTS}\n`);
      return JSON.parse((await answers.next()).value);
    };
    return [async () => (await stockCli(storePath, COUNTS))[0], askPython];
  });
  console.log(figures);
}, 300_000);

test("the stock CLI sees in every public view what spanloop sees", async () => {
  const tiers = { "spanloop.yaml": "agents: { boss: { tier: strategic }, coder: { tier: operational } }" };
  const { store } = await workspaceWith(
    [agent("boss"), agent("coder", { parent: "boss" }), run("r", { tools_used: ["a", "b"] })],
    tiers,
  );
  await store.compact();
  await store.append({ spans: [tool("a", { parent: "coder" }), tool("b", { parent: "coder", at: 1 })] });
  const views = await store.query("select view_name from duckdb_views() where schema_name = 'main' and not internal");
  expect(views.length).toBeGreaterThan(10);
  for (const { view_name } of views) {
    const sql = `select count(*) as n, md5(coalesce(string_agg(t::varchar, '' order by t::varchar), '')) as content from ${view_name} as t`;
    expect(await stockCli(store.path, sql), view_name).toEqual(await store.query(sql));
  }
});

test("the stock CLI takes the first call of each trace in a correlated subquery", async () => {
  const { store } = await workspaceWith([agent("boss"), agent("coder", { parent: "boss", at: 1 })]);
  await store.compact();
  await store.append({ spans: [agent("solo", { trace: "t2" })] });
  const sql = `select (select agent from agent_calls where trace_id = trace.trace_id order by start_time limit 1) as first
    from traces as trace order by trace_id`;
  expect(await stockCli(store.path, sql)).toEqual([{ first: "boss" }, { first: "solo" }]);
});
