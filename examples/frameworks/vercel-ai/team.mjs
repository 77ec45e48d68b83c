// A team on the Vercel AI SDK. A subagent is a tool that runs another agent.
import { openai } from "@ai-sdk/openai";
import { OpenTelemetry } from "@ai-sdk/otel";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { readUIMessageStream, registerTelemetry, ToolLoopAgent, tool, toUIMessageStream } from "ai";
import { z } from "zod";

const sdk = new NodeSDK();
sdk.start();
registerTelemetry(new OpenTelemetry());

const search = tool({
  description: "Search the code base.",
  inputSchema: z.object({ query: z.string() }),
  execute: async ({ query }) => {
    if (!query) throw new Error("The query is empty.");
    return `billing.js mentions ${query}.`;
  },
});
const editFile = tool({
  description: "Edit a file.",
  inputSchema: z.object({ path: z.string() }),
  execute: async ({ path }) => `Edited ${path}.`,
});
const runTests = tool({
  description: "Run a test suite.",
  inputSchema: z.object({ suite: z.string() }),
  execute: async ({ suite }) => `The ${suite} tests pass.`,
});

// `functionId` is the agent's name in the trace.
const agent = (name, job, tools) =>
  new ToolLoopAgent({
    model: openai("gpt-4.1-mini"),
    instructions: `You are the ${name}. ${job}`,
    tools,
    telemetry: { functionId: name },
  });

const delegation = { description: "Give this teammate a task.", inputSchema: z.object({ task: z.string() }) };
const askAndWait = (subagent) =>
  tool({
    ...delegation,
    execute: async ({ task }, { abortSignal }) => (await subagent.generate({ prompt: task, abortSignal })).text,
  });
const askAndStream = (subagent) =>
  tool({
    ...delegation,
    async *execute({ task }, { abortSignal }) {
      const { stream } = await subagent.stream({ prompt: task, abortSignal });
      yield* readUIMessageStream({ stream: toUIMessageStream({ stream }) });
    },
    toModelOutput: ({ output }) => ({
      type: "text",
      value: output?.parts.findLast(({ type }) => type === "text")?.text ?? "No answer.",
    }),
  });

function createPlanner(ask) {
  const researcher = ask(agent("researcher", "Find the relevant code.", { search }));
  const coder = ask(agent("coder", "Make the change.", { edit_file: editFile }));
  const tester = ask(agent("tester", "Test the change.", { run_tests: runTests }));
  const writer = ask(agent("writer", "Write the release note."));
  const lead = ask(agent("lead", "Get the change made and tested.", { researcher, coder, tester, writer }));
  return agent("planner", "Decide who does the task.", { lead, coder, writer });
}

export async function run(task, { stream, signal }) {
  const call = { prompt: task, abortSignal: signal };
  if (!stream) return console.log((await createPlanner(askAndWait).generate(call)).text);
  const { textStream } = await createPlanner(askAndStream).stream(call);
  for await (const text of textStream) process.stdout.write(text);
}

export const shutdown = () => sdk.shutdown();
