import { expect, test } from "vitest";
import { learnedFrom } from "../../src/learning/runs.ts";
import { agent, llm, run, span, tool, workspaceWith } from "../support/facts.ts";

test("a run is a record, else a top agent call, else a trace", async () => {
  const { store } = await workspaceWith([
    run("record"),
    span("request"),
    agent("boss", { parent: "request", attributes: { "agent.task": "ship it" } }),
    agent("coder", { parent: "boss", status: "error" }),
    tool("edit", { parent: "coder", status: "error", status_message: "no such file" }),
    llm("m", { parent: "coder", attributes: { "operation.cost": 0.25 } }),
    span("job", { trace: "t2", status: "error" }),
  ]);
  expect(
    await store.query("select task, agent, outcome, outcome_basis, tool_errors, cost_usd from runs order by task"),
  ).toEqual([
    { task: "record", agent: null, outcome: "success", outcome_basis: "declared", tool_errors: [], cost_usd: null },
    {
      task: "ship it",
      agent: "boss",
      outcome: "success",
      outcome_basis: "status",
      tool_errors: [{ tool: "edit", text: "no such file", step: 0 }],
      cost_usd: 0.25,
    },
    { task: null, agent: null, outcome: "failure", outcome_basis: "status", tool_errors: [], cost_usd: null },
  ]);
  expect(await store.query("select agent, outcome from internal.runs_and_calls where is_nested")).toEqual([
    { agent: "coder", outcome: "failure" },
  ]);
});

test("a record that names a trace gives its run the true outcome, once; a user's word is the last", async () => {
  const { store } = await workspaceWith([
    agent("boss"),
    tool("edit", { parent: "boss" }),
    run("r", { trace_id: "t1", outcome: "failure" }),
  ]);
  const sql = "select outcome, agent, tools_used from runs";
  expect(await store.query(sql)).toEqual([{ outcome: "failure", agent: "boss", tools_used: ["edit"] }]);
  await store.append({ runs: [run("r", { trace_id: "t1", outcome: "partial", source: "user" })] });
  expect(await store.query(sql)).toEqual([{ outcome: "partial", agent: "boss", tools_used: ["edit"] }]);
});

test("another record under a known id is a further attempt, and the same one is nothing", async () => {
  const { store } = await workspaceWith([run("r", { outcome: "failure" }), run("r")]);
  await store.compact();
  await store.append({ runs: [run("r", { outcome: "failure" })] });
  expect(await store.query("select attempt, outcome from runs order by 1")).toEqual([
    { attempt: 1, outcome: "failure" },
    { attempt: 2, outcome: "success" },
  ]);
});

test("the prompts of a Claude Code session are one run, and its transcript takes their place", async () => {
  const prompt = (trace, at) =>
    span("claude_code.interaction", { trace, at, attributes: { "session.id": "s", user_prompt: trace } });
  const read = (id, at) =>
    span("claude_code.tool", {
      id,
      at,
      trace: "one",
      parent: "claude_code.interaction",
      attributes: { tool_name: "Read" },
    });
  const { store } = await workspaceWith([prompt("one", 0), prompt("two", 990), read("a", 1), read("b", 2)]);
  expect(await store.query("select id, task, duration_seconds from runs")).toEqual([
    { id: "s", task: "one", duration_seconds: 1 },
  ]);
  await store.compact();
  await store.append({
    spans: [agent("main", { trace: "s", source: "claude-code", attributes: { "session.id": "s" } })],
  });
  expect(await store.query("select source from runs")).toEqual([{ source: "claude-code" }]);
  expect([await store.query("from tool_calls"), await store.query("from sequences")]).toEqual([[], []]);
});

test("of a large store, learning takes exactly the latest runs and calls", async () => {
  const team = (n, fields = {}) => [
    agent("boss", { trace: `t${n}`, at: n * 1000, ...fields }),
    agent("coder", { trace: `t${n}`, parent: "boss", at: n * 1000 + 1 }),
  ];
  const record = run("record", { timestamp: "2026-03-01T00:00:17.500Z", trace_id: "t17" });
  const { store } = await workspaceWith([...Array.from({ length: 20 }, (_, n) => team(n)).flat(), record]);
  await store.compact();
  // The rows that these replace stay in the files, and must not be counted among the latest.
  await store.append({ spans: [17, 18, 19].flatMap((n) => team(n, { ms: 20 })) });
  await store.compact();
  await store.append({ spans: team(20) });

  const { table, isRecent } = await learnedFrom(store, 12);
  const latest = "order by coalesce(timestamp, created_at) desc, run_key limit 12";
  expect(await store.query(`from ${table}`)).toEqual(await store.query(`from internal.runs_and_calls ${latest}`));
  expect(await store.query(`select count(*) as calls from agent_calls where ${isRecent}`)).toEqual([{ calls: 15 }]);
});
