// A hand-written agent loop on the `openai` package, traced with the Langfuse SDK.
import { observeOpenAI } from "@langfuse/openai";
import { observe, startActiveObservation } from "@langfuse/tracing";
import { NodeSDK } from "@opentelemetry/sdk-node";
import OpenAI from "openai";

// Observations are OpenTelemetry spans. Without a LangfuseSpanProcessor they go to the OTLP endpoint alone.
const sdk = new NodeSDK();
sdk.start();
const openai = observeOpenAI(new OpenAI());

/** A tool with one string parameter. */
const tool = (name, description, parameter, execute) => ({
  definition: {
    type: "function",
    name,
    description,
    parameters: { type: "object", properties: { [parameter]: { type: "string" } }, required: [parameter] },
  },
  call: (values, options) => observe(async (input) => execute(input, options), { name, asType: "tool" })(values),
});

const search = tool("search", "Search the code base.", "query", ({ query }) => {
  if (!query) throw new Error("The query is empty.");
  return `billing.js mentions ${query}.`;
});
const editFile = tool("edit_file", "Edit a file.", "path", ({ path }) => `Edited ${path}.`);
const runTests = tool("run_tests", "Run a test suite.", "suite", ({ suite }) => `The ${suite} tests pass.`);

async function respond(request, { stream, signal }) {
  const reply = await openai.responses.create({ model: "gpt-4.1-mini", ...request, stream }, { signal });
  if (!stream) return reply;
  let response;
  for await (const event of reply) if (event.type === "response.completed") response = event.response;
  return response;
}

async function loop(instructions, tools, task, options) {
  const input = [{ role: "user", content: task }];
  const answer = async ({ name, arguments: values, call_id }) => {
    const { call } = tools.find(({ definition }) => definition.name === name);
    return { type: "function_call_output", call_id, output: await call(JSON.parse(values), options).catch(String) };
  };
  while (true) {
    options.signal?.throwIfAborted();
    const { output } = await respond({ instructions, input, tools: tools.map((each) => each.definition) }, options);
    const calls = output.filter(({ type }) => type === "function_call");
    if (calls.length === 0) return output.at(-1).content[0].text;
    input.push(...output, ...(await Promise.all(calls.map(answer))));
  }
}

const agent = (name, job, tools) => (task, options) =>
  startActiveObservation(
    name,
    async (observation) => {
      observation.update({ input: task });
      const output = await loop(`You are the ${name}. ${job}`, tools, task, options);
      observation.update({ output });
      return output;
    },
    { asType: "agent" },
  );
const subagent = (name, job, tools) =>
  tool(`ask_${name}`, job, "task", ({ task }, options) => agent(name, job, tools)(task, options));

const researcher = subagent("researcher", "Find the relevant code.", [search]);
const coder = subagent("coder", "Make the change.", [editFile]);
const tester = subagent("tester", "Test the change.", [runTests]);
const writer = subagent("writer", "Write the release note.", []);
const lead = subagent("lead", "Get the change made and tested.", [researcher, coder, tester, writer]);

export const run = agent("planner", "Decide who does the task.", [lead, coder, writer]);
export const shutdown = () => sdk.shutdown();
