// A team on the OpenAI Agents SDK, with agents as tools and handoffs.
import { OpenAIAgentsInstrumentation } from "@arizeai/openinference-instrumentation-openai-agents";
import * as agents from "@openai/agents";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { z } from "zod";

const sdk = new NodeSDK();
sdk.start();
// This replaces the exporter that uploads traces to OpenAI.
new OpenAIAgentsInstrumentation().manuallyInstrument(agents);

const { Agent, Runner, tool } = agents;

const search = tool({
  name: "search",
  description: "Search the code base.",
  parameters: z.object({ query: z.string() }),
  execute: async ({ query }) => {
    if (!query) throw new Error("The query is empty.");
    return `billing.js mentions ${query}.`;
  },
});
const editFile = tool({
  name: "edit_file",
  description: "Edit a file.",
  parameters: z.object({ path: z.string() }),
  execute: async ({ path }) => `Edited ${path}.`,
});
const runTests = tool({
  name: "run_tests",
  description: "Run a test suite.",
  parameters: z.object({ suite: z.string() }),
  execute: async ({ suite }) => `The ${suite} tests pass.`,
});

const agent = (name, job, options) =>
  new Agent({ name, model: "gpt-4.1-mini", instructions: `You are the ${name}. ${job}`, ...options });

const researcher = agent("researcher", "Find the relevant code.", { tools: [search] });
const coder = agent("coder", "Make the change.", { tools: [editFile] });
const tester = agent("tester", "Test the change.", { tools: [runTests] });
const writer = agent("writer", "Write the release note.");

/** An agent that runs as a tool streams only if it has an `onStream` listener. */
function createPlanner(onStream) {
  const ask = (teammate) => teammate.asTool({ toolDescription: `Give the ${teammate.name} a task.`, onStream });
  const lead = agent("lead", "Get the change made and tested.", {
    tools: [researcher, coder, tester].map(ask),
    handoffs: [writer],
  });
  return agent("planner", "Decide who does the task.", { tools: [lead, coder].map(ask), handoffs: [writer] });
}

function printText({ event }) {
  if (event.data?.type === "output_text_delta") process.stdout.write(event.data.delta);
}

const runner = new Runner({ workflowName: "Ship a change" });

export async function run(task, { stream, signal }) {
  if (!stream) return console.log((await runner.run(createPlanner(), task, { signal })).finalOutput);
  const result = await runner.run(createPlanner(printText), task, { stream, signal });
  for await (const event of result) printText({ event });
  await result.completed;
}

export const shutdown = () => sdk.shutdown();
