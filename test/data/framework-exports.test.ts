// Exports of real frameworks, against the log of the scripted model that drove them.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ingest } from "../../src/intake/ingest.ts";
import { spanloop } from "../support/cli.ts";
import { dataPath, scratchWorkspace } from "../support/scratch.ts";

const { tiers, frameworks } = JSON.parse(readFileSync(dataPath("live/frameworks/expected.json"), "utf8"));

test.each(Object.keys(frameworks))("%s reads as the model's log tells it", async (name) => {
  const { file, packages: _, notes: __, check_exit, ...logged } = frameworks[name];
  const workspace = scratchWorkspace({ "spanloop.yaml": JSON.stringify({ agents: tiers }) });
  await ingest(workspace, [dataPath("live/frameworks", file)]);
  const { store } = workspace;
  const keyed = async (sql) =>
    Object.fromEntries((await store.query(sql)).map(({ key, ...rest }) => [key, rest.value ?? rest]));
  const pairs = (value, condition) =>
    keyed(`select parent_agent || '>' || agent as key, ${value} as value from spawns where ${condition}`);
  const [totals] = await store.query(`
    select (select count(*) from runs) as runs, (select list(task order by task) from runs) as tasks,
      (select count(*) from agent_calls) as agent_calls, count(*) as model_calls, count_if(outcome = 'failure')::int as model_failures,
      sum(input_tokens) as input_tokens, sum(output_tokens) as output_tokens, sum(cache_read_tokens) as cache_read_tokens
    from llm_calls`);

  expect({
    ...totals,
    agents: await keyed(`
      select agent as key, count(*) as calls, count_if(outcome = 'failure')::int as failures, any_value(model_calls) as model_calls,
        sum(input_tokens) as input_tokens, sum(output_tokens) as output_tokens, list(task order by task) as tasks
      from agent_calls join (select agent, count(*) as model_calls from llm_calls group by agent) using (agent)
      group by agent`),
    edges: await pairs("calls", "true"),
    handoffs: await pairs("handoffs", "handoffs > 0"),
    violations: await pairs("calls", "verdict = 'violation'"),
    // The log lists only the tools that lead to no agent.
    tools: await keyed(`
      select tool as key, count(*) as calls, count_if(outcome = 'failure')::int as failures
      from tool_calls where not regexp_matches(tool, '${Object.keys(tiers).join("|")}') group by tool`),
  }).toEqual(logged);
  expect((await spanloop(workspace.project.root, ["check", "--strict"])).code).toBe(check_exit);
});
