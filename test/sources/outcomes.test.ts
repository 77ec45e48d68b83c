import { expect, test } from "vitest";
import { spanLabeller } from "../../src/sources/dialects/label-span.ts";
import { agent, llm, span, tool, workspaceWith } from "../support/facts.ts";

const label = spanLabeller([]);
const threw = (type, message = "") => ({
  status: "error",
  events: [
    { name: "exception", time_unix_nano: null, attributes: { "exception.type": type, "exception.message": message } },
  ],
});
const said = (status_message) => ({ status: "error", status_message });
const result = (value) => ({ attributes: { "gen_ai.tool.call.result": JSON.stringify(value) } });

test.each([
  ["failure", tool, { attributes: { "error.type": "HTTP_ERROR" } }],
  ["success", tool, { status: "ok", attributes: { "error.type": "HTTP_ERROR" } }],
  ["failure", tool, result({ isError: true, content: [{ type: "text", text: "no such file" }] })],
  ["failure", tool, result({ type: "tool", data: { status: "error", tool_call_id: "1", content: "no" } })],
  ["success", tool, result({ isError: false, content: '"isError": true' })],
  ["success", tool, result({ build: 7, status: "error" })],
  ["failure", llm, { attributes: { "gen_ai.response.finish_reasons": ["content_filter"] } }],
  ["failure", agent, { attributes: { "gen_ai.response.finish_reasons": '["error"]' } }],
  ["success", llm, { attributes: { "gen_ai.response.finish_reasons": ["length"] } }],
  ["cancelled", llm, { scope_name: "pydantic-ai" }],
  ["success", llm, { scope_name: "my-own-tracer" }],
  ["success", agent, threw("langgraph.errors.ParentCommand", "Command(goto='billing')")],
  ["success", agent, said("\n\nParentCommand\n    at branch (graph.js:1:1)")],
  ["cancelled", agent, threw("GeneratorExit")],
  ["cancelled", agent, threw("asyncio.exceptions.CancelledError")],
  ["cancelled", agent, { ...threw("langgraph.errors.GraphInterrupt"), status: "ok" }],
  ["cancelled", agent, said('[{"value": "Approve?"}]\n\nGraphInterrupt: [{\n    at node (graph.js:1:1)')],
  ["cancelled", agent, said("This operation was aborted")],
  ["failure", agent, said("The operation was aborted due to timeout")],
  ["failure", agent, said("git push failed: Error: Aborted")],
  ["cancelled", agent, threw("System.OperationCanceledException")],
  ["cancelled", agent, said("context canceled")],
  ["failure", llm, { attributes: { "gen_ai.response.finish_reasons": ["refusal"] } }],
  ["failure", tool, result({ result: { isError: true } })],
  [
    "failure",
    tool,
    { attributes: { "gen_ai.tool.call.result": "meta=None content=[TextContent(text='no')] isError=True" } },
  ],
  ["failure", tool, said("current transaction is aborted")],
  ["failure", tool, said("TimeoutError()Traceback:\n  CancelledError\nTimeoutError")],
  ["success", agent, { ...threw("ValueError"), status: "unset" }],
])("%s: case %#", (outcome, make, fields) => {
  expect(label(make("call", fields)).outcome).toBe(outcome);
});

test("a result that is marked as an error gives its text", () => {
  const content = [{ type: "text", text: "no such file" }];
  expect(label(tool("read", result({ isError: true, content }))).error_message).toBe("no such file");
});

const outcomes = async (...spans) => {
  const { store } = await workspaceWith(spans);
  const rows = await store.query(
    "select coalesce(tool, agent) as name, outcome from internal.calls where role <> 'llm'",
  );
  const runs = await store.query("select outcome from runs");
  return {
    ...Object.fromEntries(rows.map(({ name, outcome }) => [name, outcome])),
    runs: runs.map(({ outcome }) => outcome),
  };
};

test("an agent that ends on a failed step failed, and one that goes on recovered", async () => {
  expect(
    await outcomes(
      agent("lead", { ms: 100 }),
      tool("ask", { parent: "lead", at: 10, ms: 40 }),
      agent("tester", { parent: "ask", at: 11, ms: 38 }),
      llm("refused", { parent: "tester", at: 20, status: "error" }),
      llm("answer", { parent: "lead", at: 60 }),
    ),
  ).toEqual({ lead: "success", ask: "failure", tester: "failure", runs: ["success"] });
});

test("a failed last step does not overrule the program's own OK, or an agent whose model calls are not traced", {
  tags: "slow",
}, async () => {
  expect(
    await outcomes(
      agent("sure", { status: "ok", ms: 100 }),
      llm("m", { parent: "sure", status: "error" }),
      agent("unseen", { parent: "sure", ms: 5 }),
      tool("read", { parent: "unseen", ms: 2, status: "error" }),
    ),
  ).toEqual({ sure: "success", unseen: "success", read: "failure", runs: ["success"] });
});

test("a cancellation reaches every call that was waiting", { tags: "slow" }, async () => {
  expect(
    await outcomes(
      agent("lead", { ms: 100 }),
      llm("plan", { parent: "lead" }),
      tool("ask", { parent: "lead", at: 20, ms: 80 }),
      agent("coder", { parent: "ask", at: 21, ms: 78, ...threw("CancelledError") }),
    ),
  ).toEqual({ lead: "cancelled", ask: "cancelled", coder: "cancelled", runs: ["cancelled"] });
});

test("a run whose root never came is unknown, and its orphans are that one run", { tags: "slow" }, async () => {
  expect(
    await outcomes(agent("lead", { parent: "lost", ms: 100 }), agent("coder", { parent: "also-lost", at: 20 })),
  ).toEqual({ lead: "success", coder: "success", runs: ["unknown"] });
});

test("both ends of an MCP call are one call, which failed if either did", async () => {
  const mcp = { "mcp.method.name": "tools/call" };
  const { store } = await workspaceWith([
    agent("lead", { status: "ok" }),
    span("tools/call search", { id: "client", parent: "lead", kind: 3, attributes: mcp }),
    span("tools/call search", { id: "server", parent: "client", kind: 2, attributes: mcp, ...said("no index") }),
    span("tools/list", { trace: "t2", attributes: { "mcp.method.name": "tools/list" } }),
  ]);
  expect(await store.query("select span_id, tool, outcome, error_message from tool_calls")).toEqual([
    { span_id: "client", tool: "search", outcome: "failure", error_message: "no index" },
  ]);
  expect(await store.query("select agent from runs")).toEqual([{ agent: "lead" }]);
});

test.each([
  [{ "cache_read.input_tokens": 60, "reasoning.output_tokens": 20, total_tokens: 150 }, 100, 50],
  [{ "cache_read.input_tokens": 60, total_tokens: 210 }, 160, 50],
  [{ "cache_read.input_tokens": 900 }, 1000, 50],
  [{ "reasoning.output_tokens": 20, total_tokens: 170 }, 100, 70],
])("100 in and 50 out with %j are %i and %i", (parts, input_tokens, output_tokens) => {
  const usage = Object.entries({ input_tokens: 100, output_tokens: 50, ...parts });
  const attributes = Object.fromEntries(usage.map(([key, count]) => [`gen_ai.usage.${key}`, count]));
  expect(label(llm("m", { attributes }))).toMatchObject({ input_tokens, output_tokens });
});

test("an MCP server's failure is that of the tool call above its client, and of no tool with a longer name", async () => {
  const mcp = (id, parent, more) =>
    tool("search", { id, parent, attributes: { "mcp.method.name": "tools/call" }, ...more });
  expect(
    await outcomes(
      tool("research"),
      tool("docs__search", { parent: "research" }),
      mcp("client", "docs__search", { kind: 3, status: "ok" }),
      mcp("server", "client", { kind: 2, status: "error" }),
    ),
  ).toMatchObject({ research: "success", docs__search: "failure" });
});

test.each([
  [{ name: "invoke_agent gpt-4o", attributes: { "gen_ai.operation.name": "invoke_agent" } }],
  [agent("small-1", { attributes: { "gen_ai.request.model": "small-1" } })],
  [agent("agent_01JQ8Z3K5M7N9P1R3T5V7X9Y0B")],
  [agent("a3f9c2e17b4d8a60")],
])("a model's name or a random id is no agent's name: case %#", (fields) => {
  expect(label({ ...span("call"), ...fields })).toMatchObject({ role: "agent", label: undefined });
});

test.each([
  [{ input: 600, input_cached_tokens: 400, output: 50, output_reasoning_tokens: 50 }],
  [{ input: 1000, input_cached_tokens: 400, output: 100, output_reasoning_tokens: 50, total: 1100 }],
  [{ input: 600, cached_tokens: 400, output: 50, reasoning_tokens: 50, total: 1100 }],
  [{ promptTokens: 1000, completionTokens: 100 }],
])("Langfuse's usage %j has its parts inside the totals once", (usage) => {
  const attributes = {
    "langfuse.observation.type": "generation",
    "langfuse.observation.usage_details": JSON.stringify(usage),
  };
  expect(label(span("answer", { attributes }))).toMatchObject({ input_tokens: 1000, output_tokens: 100 });
});

test("CrewAI's co-worker and task are read from a dump that was cut short", () => {
  const tool_string = 'Action Input: {"coworker": "Planner", "task": "Plan the \\"app\\"", "context": "A long story"}';
  const attributes = {
    "openinference.span.kind": "TOOL",
    "input.value": JSON.stringify({ tool_string }).slice(0, -12),
  };
  const scope_name = "openinference.instrumentation.crewai";
  expect(label(span("Delegate work to coworker._use", { scope_name, attributes }))).toMatchObject({
    role: "agent",
    label: "Planner",
    task: 'Plan the "app"',
  });
});
