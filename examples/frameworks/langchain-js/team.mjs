// A team on LangChain's `createAgent`. A subagent is a tool that invokes another agent.
import { LangChainInstrumentation } from "@arizeai/openinference-instrumentation-langchain";
import * as CallbackManagerModule from "@langchain/core/callbacks/manager";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { ChatOpenAI } from "@langchain/openai";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { createAgent, tool } from "langchain";
import { z } from "zod";

const sdk = new NodeSDK();
sdk.start();
new LangChainInstrumentation().manuallyInstrument(CallbackManagerModule);

const search = tool(
  async ({ query }) => {
    if (!query) throw new Error("The query is empty.");
    return `billing.js mentions ${query}.`;
  },
  { name: "search", description: "Search the code base.", schema: z.object({ query: z.string() }) },
);
const editFile = tool(async ({ path }) => `Edited ${path}.`, {
  name: "edit_file",
  description: "Edit a file.",
  schema: z.object({ path: z.string() }),
});
const runTests = tool(async ({ suite }) => `The ${suite} tests pass.`, {
  name: "run_tests",
  description: "Run a test suite.",
  schema: z.object({ suite: z.string() }),
});

const model = new ChatOpenAI({ model: "gpt-4.1-mini" });
const agent = (name, job, tools) => createAgent({ name, model, tools, systemPrompt: `You are the ${name}. ${job}` });

function subagent(name, job, tools) {
  const teammate = agent(name, job, tools);
  return tool(
    async ({ task }) => {
      const { messages } = await teammate.invoke({ messages: [{ role: "user", content: task }] });
      return messages.at(-1).text;
    },
    { name: `ask_${name}`, description: job, schema: z.object({ task: z.string() }) },
  );
}

const researcher = subagent("researcher", "Find the relevant code.", [search]);
const coder = subagent("coder", "Make the change.", [editFile]);
const tester = subagent("tester", "Test the change.", [runTests]);
const writer = subagent("writer", "Write the release note.", []);
const lead = subagent("lead", "Get the change made and tested.", [researcher, coder, tester, writer]);
const planner = agent("planner", "Decide who does the task.", [lead, coder, writer]);

export async function run(task, { stream, signal }) {
  const input = { messages: [{ role: "user", content: task }] };
  if (!stream) return console.log((await planner.invoke(input, { signal })).messages.at(-1).text);
  const chunks = await planner.stream(input, { streamMode: "messages", subgraphs: true, signal });
  for await (const [_namespace, [message]] of chunks) process.stdout.write(message.text);
}

export async function shutdown() {
  // LangChain ends spans in callbacks that run in the background.
  await awaitAllCallbacks();
  await sdk.shutdown();
}
