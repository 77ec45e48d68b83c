import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ingest } from "../../src/intake/ingest.ts";
import { dataPath, scratchWorkspace } from "../support/scratch.ts";

const expected = JSON.parse(readFileSync(dataPath("traces/expected.json"), "utf8"));

const COWORKERS = ["Code Reviewer", "Coding Specialist", "Project Planner", "Research Specialist"];

/** Where we name agents as their authors would, and the data set keeps the raw span names. */
const BETTER_NAMES = {
  "langfuse/agno-2025-06-11.json": { agent_spans: { Agent: 1 } },
  "langfuse/google-adk-2025-08-28.json": { agent_spans: { hello_agent: 1 } },
  "strands-evals/smolagents.json": { agent_spans: { CodeAgent: 1 } },
  // A co-worker's call is the span of the tool that asked it.
  "sideseat/crewai.jsonl": {
    agent_spans: {
      ...expected["sideseat/crewai.jsonl"].agent_spans,
      ...Object.fromEntries(COWORKERS.map((name) => [name, 1])),
    },
    agent_edges: COWORKERS.map((child) => ({ parent: "Crew Manager", child, count: 1 })),
    tool_calls: Object.fromEntries(
      Object.entries(expected["sideseat/crewai.jsonl"].tool_calls).filter(([tool]) => !tool.startsWith("Delegate")),
    ),
  },
  // A random id is no name.
  "langfuse/microsoft-agent-2025-12-17.json": { agent_spans: { unnamed: 1 } },
  // One prompt of Claude Code is a call of its main thread.
  "spoor/claude-code-tool-read.json": { agent_spans: { main: 1 } },
  // The tool call that spawns a subagent knows its type; the subagent's own span only says "Agent".
  "strands-evals/claude.json": {
    agent_spans: { "ClaudeAgentSDK.query": 1, "research-specialist": 2, "math-specialist": 1 },
    agent_edges: [
      { parent: "ClaudeAgentSDK.query", child: "math-specialist", count: 1 },
      { parent: "ClaudeAgentSDK.query", child: "research-specialist", count: 2 },
    ],
  },
  // "Agent workflow" is a wrapper, not an agent.
  "strands-evals/openai_agents_openinference.json": {
    agent_spans: { coordinator: 1, math_specialist: 1 },
    agent_edges: [{ parent: "coordinator", child: "math_specialist", count: 1 }],
  },
};

test.each(Object.keys(expected))("%s gives its expected figures", async (file) => {
  const workspace = scratchWorkspace();
  const report = await ingest(workspace, [dataPath("traces", file)]);
  const { store } = workspace;
  const countsBy = async (column, view) =>
    Object.fromEntries(
      (await store.query(`select ${column} as k, count(*) as n from ${view} group by 1`)).map(({ k, n }) => [k, n]),
    );
  const [totals] = await store.query(`
    select sum(spans) as spans, count(*) as traces, sum(roots) as roots, sum(orphans) as orphans, sum(error_spans) as error_spans,
      count(*) filter (error_spans > 0) as traces_with_error_span, max(max_depth) as max_depth, sum(llm_calls) as llm_calls,
      sum(input_tokens) as input_tokens, sum(output_tokens) as output_tokens,
      coalesce(sum(cache_read_tokens), 0) as cache_read_tokens, coalesce(sum(cache_write_tokens), 0) as cache_write_tokens
    from traces`);
  const [ofSpans] = await store.query(`
    with all_spans as materialized (select trace_id, span_id, parent_span_id, role, status from spans)
    select count(*) filter (child.role = 'llm') as llm_spans,
      count(distinct child.trace_id) filter (child.status = 'error' and parent.span_id is null) as traces_with_error_top
    from all_spans as child left join all_spans as parent on child.trace_id = parent.trace_id and child.parent_span_id = parent.span_id`);
  const actual = {
    ...totals,
    ...ofSpans,
    span_records: report.spans.added + report.spans.updated + report.spans.known,
    agent_spans: await countsBy("agent", "agent_calls"),
    tool_calls: await countsBy("tool", "tool_calls"),
    agent_edges: await store.query(
      "select parent_agent as parent, agent as child, calls as count from spawns where parent is not null order by all",
    ),
  };

  const wanted = { ...expected[file], ...BETTER_NAMES[file] };
  // Claude Code reports input without the cache; ours includes it for every source.
  if (file.startsWith("spoor/")) wanted.input_tokens += wanted.cache_read_tokens + wanted.cache_write_tokens;
  // No usage was sent, and unknown is not 0.
  if (wanted.naive_input_tokens === 0) Object.assign(wanted, { input_tokens: null, output_tokens: null });
  expect(wanted).toMatchObject(actual);
  expect(actual.agent_spans).toEqual(wanted.agent_spans);
  expect(actual.tool_calls).toEqual(wanted.tool_calls);
  expect(await store.query("from spawns where verdict = 'violation'")).toEqual([]);
});
