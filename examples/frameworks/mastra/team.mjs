// A team on Mastra. An agent delegates to the subagents in its `agents`.
import { Agent } from "@mastra/core/agent";
import { Mastra } from "@mastra/core/mastra";
import { createTool } from "@mastra/core/tools";
import { Observability } from "@mastra/observability";
import { OtelExporter } from "@mastra/otel-exporter";
import { z } from "zod";

// Mastra's exporter does not read the standard variable by itself.
const exporter = new OtelExporter({
  provider: { custom: { endpoint: process.env.OTEL_EXPORTER_OTLP_ENDPOINT, protocol: "http/protobuf" } },
  signals: { logs: false },
});
const observability = new Observability({ configs: { otel: { serviceName: "team", exporters: [exporter] } } });

const search = createTool({
  id: "search",
  description: "Search the code base.",
  inputSchema: z.object({ query: z.string() }),
  execute: async ({ query }) => {
    if (!query) throw new Error("The query is empty.");
    return `billing.js mentions ${query}.`;
  },
});
const editFile = createTool({
  id: "edit_file",
  description: "Edit a file.",
  inputSchema: z.object({ path: z.string() }),
  execute: async ({ path }) => `Edited ${path}.`,
});
const runTests = createTool({
  id: "run_tests",
  description: "Run a test suite.",
  inputSchema: z.object({ suite: z.string() }),
  execute: async ({ suite }) => `The ${suite} tests pass.`,
});

const agent = (name, job, options) =>
  new Agent({
    id: name,
    name,
    description: job,
    instructions: `You are the ${name}. ${job}`,
    model: "openai/gpt-4.1-mini",
    ...options,
  });

const researcher = agent("researcher", "Find the relevant code.", { tools: { search } });
const coder = agent("coder", "Make the change.", { tools: { edit_file: editFile } });
const tester = agent("tester", "Test the change.", { tools: { run_tests: runTests } });
const writer = agent("writer", "Write the release note.");
const lead = agent("lead", "Get the change made and tested.", { agents: { researcher, coder, tester, writer } });
const planner = agent("planner", "Decide who does the task.", { agents: { lead, coder, writer } });

const mastra = new Mastra({ agents: { planner }, observability });

export async function run(task, { stream, signal }) {
  if (!stream) return console.log((await planner.generate(task, { abortSignal: signal })).text);
  const { textStream } = await planner.stream(task, { abortSignal: signal });
  for await (const text of textStream) process.stdout.write(text);
}

export const shutdown = () => mastra.shutdown();
