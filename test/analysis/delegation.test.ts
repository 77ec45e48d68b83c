// Handoffs, and delegations that the gate cannot account for.
import { expect, test } from "vitest";
import { backtestGuard } from "../../src/action/backtest.ts";
import { check } from "../../src/analysis/check/check.ts";
import { stats } from "../../src/analysis/stats.ts";
import { tree } from "../../src/analysis/tree/tree.ts";
import { CHECK_FORMATS } from "../../src/cli/render/check.ts";
import { treeMermaid } from "../../src/cli/render/mermaid.ts";
import { findings } from "../../src/learning/findings.ts";
import { setOutcome } from "../../src/learning/list-runs.ts";
import { agent, llm, run, span, tool, workspaceWith } from "../support/facts.ts";

const agents = { planner: "strategic", lead: "tactical", coder: "operational" };
const settings = (more = {}) => ({ "spanloop.yaml": JSON.stringify({ agents, ...more }) });
const node = (name, fields, more = {}) =>
  span(name, { parent: "graph", ...fields, attributes: { "langsmith.metadata.langgraph_node": name, ...more } });
const graph = span("graph", { ms: 500, scope_name: "langsmith" });

const handoff = (receiver) => [
  span("request", { ms: 100 }),
  agent("planner", { parent: "request", ms: 30, attributes: { "agent.task": "Ship it" } }),
  tool(`transfer_to_${receiver}`, { parent: "planner", at: 20, ms: 1 }),
  agent(receiver, { parent: "request", at: 30, ms: 50, attributes: { "input.value": "Transferred." } }),
];

test("a handoff is an edge in the views, the tree, the gate and the backtest", async () => {
  const workspace = await workspaceWith(handoff("coder"), settings());
  expect(await workspace.store.query("select agent, edge, task, depth from agent_calls order by depth")).toEqual([
    { agent: "planner", edge: null, task: "Ship it", depth: 1 },
    { agent: "coder", edge: "handoff", task: "Ship it", depth: 2 },
  ]);
  expect(await workspace.store.query("select agent, duration_seconds from runs")).toEqual([
    { agent: "planner", duration_seconds: 0.08 },
  ]);
  expect(CHECK_FORMATS.text(await check(workspace))).toContain(
    "planner → coder (handoff): strategic cannot spawn operational",
  );
  expect(await backtestGuard(workspace)).toMatchObject({ blocked: 1, pairs: [{ child: "coder", handoffs: 1 }] });
  const outline = await tree(workspace, { id: "t1", only: "agents" });
  expect(outline.nodes.map(({ label, depth }) => [label, depth])).toEqual([
    ["planner", 1],
    ["coder", 2],
  ]);
  expect(treeMermaid(outline)).toContain("n0 ==>|handoff, violation| n1");
});

test("`handoffs: ignore` leaves a handoff unjudged", async () => {
  const workspace = await workspaceWith(handoff("coder"), settings({ handoffs: "ignore" }));
  expect(await check(workspace, { strict: true, minSuccess: 1 })).toMatchObject({ status: "passed", spawns: [] });
});

test("a Command is a handoff, and one that goes back resumes", { tags: "slow" }, async () => {
  const goto = (name) => ({ "gen_ai.completion": JSON.stringify({ update: {}, goto: name }) });
  const { store } = await workspaceWith(
    [
      graph,
      node("lead", { at: 10 }, goto("coder")),
      node("coder", { at: 30 }, goto("lead")),
      node("lead", { id: "again", at: 50 }, goto("__end__")),
    ],
    settings(),
  );
  expect(await store.query("select parent_agent, agent, verdict, handoffs from spawns")).toEqual([
    { parent_agent: "lead", agent: "coder", verdict: "allowed", handoffs: 1 },
  ]);
});

test("a graph that loops over a model and its tools is one agent", { tags: "slow" }, async () => {
  const { store } = await workspaceWith([
    { ...graph, name: "helper" },
    node("agent", { at: 10 }),
    node("tools", { at: 30 }),
    tool("search", { parent: "tools", at: 31 }),
    node("agent", { id: "again", at: 50 }),
  ]);
  expect(await store.query("select agent, tools_used from runs")).toEqual([
    { agent: "helper", tools_used: ["search"] },
  ]);
});

const allowed = [agent("planner", { ms: 500 }), agent("lead", { parent: "planner", at: 10, ms: 400 })];

test.each([
  [
    "a handoff with no receiver",
    "no_agent",
    [tool("transfer_to_coder", { parent: "lead", at: 20 })],
    "the tool transfer_to_coder was called",
  ],
  [
    "a tool named after an agent",
    "no_agent",
    [tool("ask_coder", { parent: "lead", at: 20 })],
    "Switch tracing on for coder",
  ],
  [
    "a tool that delegates to nobody known",
    "no_agent",
    [tool("delegate", { parent: "lead", at: 20 })],
    "the tool delegate was called",
  ],
  [
    "an agent beside its caller",
    "no_parent",
    [tool("work", { parent: "planner", at: 420, ms: 50 }), agent("coder", { at: 430 })],
    "in the middle of a run",
  ],
  [
    "a delegation that failed",
    "no_agent",
    [tool("delegateToCoder", { parent: "lead", at: 20, status: "error" })],
    "the tool delegateToCoder was called",
  ],
  [
    "a tool that runs an agent by name",
    "no_agent",
    [tool("run_coder", { parent: "lead", at: 20 })],
    "tracing on for coder",
  ],
  [
    "an agent with no parent in the middle of a run",
    "no_parent",
    [agent("coder", { at: 430 })],
    "in the middle of a run",
  ],
  [
    "a graph's later node",
    "no_parent",
    [graph, node("lead", { id: "n1", at: 600 }), node("coder", { at: 700 })],
    "handoffs: ignore",
  ],
  [
    "an agent named by a random id",
    null,
    [agent("0b9d6c1e-52f4-4a53-9c1e-7d2f3a4b5c6d", { parent: "lead", at: 20 })],
    "Some agents have no name",
  ],
])("%s is an unknown spawn", { tags: "slow" }, async (_, gap, spans, advice) => {
  const workspace = await workspaceWith([...allowed, ...spans], settings());
  const report = await check(workspace);
  expect(report.spawns.filter(({ verdict }) => verdict === "unknown")).toMatchObject([{ gap, calls: 1 }]);
  expect(CHECK_FORMATS.text(report)).toContain(advice);
  expect(CHECK_FORMATS.text(report)).toContain("Passed, with 1 unknown spawn");
  expect((await stats(workspace)).compliance).toEqual(report.compliance);
  expect(CHECK_FORMATS.text(await check(workspace, { strict: true }))).toContain("Failed: 1 spawn could not be judged");
});

const edges = async (spans) => {
  const { store } = await workspaceWith(spans, settings());
  const rows = await store.query("select concat(parent_agent, '>', agent) as edge from spawns order by 1");
  return rows.map(({ edge }) => edge);
};

test.for([
  ["a node", "graph", "planner"],
  ["the graph", "planner", "llmCall"],
])("a tool of a hand-built graph belongs to the agent that %s names", { tags: "slow" }, async ([, name, modelNode]) => {
  const spans = [
    { ...graph, name },
    node(modelNode, { at: 10 }),
    node("tools", { at: 30, ms: 50 }),
    tool("helper", { parent: "tools", at: 31, ms: 40 }),
    agent("coder", { parent: "helper", at: 32 }),
    node(modelNode, { id: "again", at: 90 }),
  ];
  expect(await edges(spans)).toEqual(["planner>coder"]);
  const { store } = await workspaceWith(spans);
  expect(await store.query("select agent from tool_calls")).toEqual([{ agent: "planner" }]);
});

test.for([
  [
    ["first", "second"],
    ["lead>coder", "planner>coder"],
  ],
  [["first"], ["lead>coder", "planner>coder"]],
])(
  "two agents that hand over to one name at once are both judged: %j",
  { tags: "slow" },
  async ([receivers, expected]) => {
    const sender = (name, at) => [
      agent(name, { parent: "request", ms: 30 }),
      tool("transfer_to_coder", { id: `from ${name}`, parent: name, at, ms: 1 }),
    ];
    const coders = receivers.map((id, place) => agent("coder", { id, parent: "request", at: 40 + place }));
    expect(
      await edges([span("request", { ms: 100 }), ...sender("planner", 20), ...sender("lead", 21), ...coders]),
    ).toEqual(expected);
  },
);

test("agents that code runs side by side, and a handoff to a person, are no spawns", { tags: "slow" }, async () => {
  expect(
    await edges([
      agent("planner", { ms: 500 }),
      llm("m", { parent: "planner", at: 100, ms: 200 }),
      tool("transfer_to_human_agents", { parent: "planner", at: 400 }),
      agent("lead", { at: 1 }),
      agent("coder", { at: 150 }),
    ]),
  ).toEqual([]);
});

test.for([
  ["", "lead"],
  ["lead", ""],
])("a remote agent is one call when one end has no name: %j", { tags: "slow" }, async ([client, server]) => {
  const end = (name, fields) => ({ ...agent(name, fields), name: "invoke_agent" });
  const remote = [
    end(client, { id: "client", parent: "planner", kind: 3 }),
    end(server, { id: "server", parent: "client", kind: 2 }),
  ];
  expect(await edges([agent("planner"), ...remote])).toEqual(["planner>lead"]);
});

test("an OpenAI Agents span with no id is an agent if it calls a model, and a workflow if it holds agents", {
  tags: "slow",
}, async () => {
  const marked = (name, kind, parent) =>
    span(name, {
      parent,
      scope_name: "openinference.instrumentation.openai_agents",
      attributes: { "openinference.span.kind": kind },
    });
  expect(
    await edges([
      marked("Support", "AGENT"),
      marked("planner", "AGENT", "Support"),
      marked("helper", "TOOL", "planner"),
      marked("coder", "AGENT", "helper"),
      marked("response", "LLM", "coder"),
    ]),
  ).toEqual(["planner>coder"]);
});

test("a rule says that a tool starts no agent, and agents that code runs in turn are no spawns", {
  tags: "slow",
}, async () => {
  const workspace = await workspaceWith(
    [...allowed, tool("transfer_to_savings", { parent: "lead", at: 20 }), agent("coder", { at: 600 })],
    settings({ roles: [{ role: "tool", name: "*transfer_to_savings*" }] }),
  );
  expect(await check(workspace, { strict: true })).toMatchObject({ status: "passed", compliance: { unknown: 0 } });
});

test("--strict fails when no agent with a tier was seen, whatever thresholds pass", { tags: "slow" }, async () => {
  const workspace = await workspaceWith([agent("model_request")], settings());
  expect((await check(workspace, { minSuccess: 0.9 })).status).toBe("passed");
  const report = await check(workspace, { minSuccess: 0.9, strict: true });
  expect(report.status).toBe("failed");
  expect(CHECK_FORMATS.text(report)).toMatch(/with a tier: planner, lead, coder\n.*seen: model_request/);
});

test("a declared outcome reaches stats and the gate", async () => {
  const workspace = await workspaceWith([
    ...["t1", "t2", "t3"].map((trace) => agent("planner", { trace })),
    run("graded", { trace_id: "t1", outcome: "partial" }),
  ]);
  await setOutcome(workspace, "t2", "failure");
  expect((await stats(workspace)).total).toMatchObject({ successes: 1, failures: 2 });
  expect(await workspace.store.query("select failures from agent_stats")).toEqual([{ failures: 2 }]);
  expect((await check(workspace, { minSuccess: 0.9 })).status).toBe("failed");
});

test.each(["carries on", "goes down too"])(
  "a nested failure counts once when its caller %s",
  { tags: "slow" },
  async (reaction) => {
    const failed = { status: "error", status_message: "The request timed out" };
    const above = reaction === "carries on" ? {} : failed;
    const team = (trace) => [
      agent("planner", { trace, ms: 100, ...above }),
      agent("lead", { trace, parent: "planner", ms: 90, ...above }),
      tool("ask", { trace, parent: "lead", ms: 50, ...failed }),
      agent("tester", { trace, parent: "ask", ms: 40, ...failed }),
      tool("search", { trace, parent: "lead", status: "error", status_message: "No such index" }),
      llm("m", { trace, parent: "lead", at: 60 }),
    ];
    const workspace = await workspaceWith(Array.from({ length: 18 }, (_, n) => team(`t${n}`)).flat());
    const clusters = (await findings(workspace)).failure_clusters;
    expect(clusters.find(({ kind }) => kind === "a timeout")).toMatchObject({
      runs: 18,
      recovered_runs: 0,
      agents: ["tester"],
    });
    expect(clusters.find(({ tools }) => tools[0] === "search")).toMatchObject({ runs: 18, occurrences: 18 });
  },
);

test("a failure that the agents above put in other words counts once", { tags: "slow" }, async () => {
  const failed = (status_message) => ({ status: "error", status_message });
  const team = (trace) => [
    agent("planner", { trace, ms: 100, ...failed("Could not finish") }),
    agent("lead", { trace, parent: "planner", at: 1, ms: 90, ...failed("A worker gave up") }),
    agent("tester", { trace, parent: "lead", at: 2, ms: 40, ...failed("The request timed out") }),
  ];
  const workspace = await workspaceWith(["t1", "t2", "t3"].flatMap(team));
  expect((await findings(workspace)).failure_clusters).toMatchObject([{ runs: 3, agents: ["tester"] }]);
});
