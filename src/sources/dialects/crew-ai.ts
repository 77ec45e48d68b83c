import { type Json, parseJson } from "../../model/json.ts";
import type { Span } from "../../model/span.ts";
import { type Dialect, fieldOf, matchIn } from "./dialect.ts";

const isDelegation = ({ name }: Span): boolean => /^(Delegate work|Ask question) to coworker\b/.test(name);
const failureInAnswer = matchIn("output.value", /^Error executing task with agent '.*?'\. Error: (.+)/s);
const isUnknownCoworker = ({ attributes }: Span): boolean =>
  /^\s*Error executing tool\. coworker mentioned not found/.test(String(attributes["output.value"]));

/** A text field of a dump in JSON. These dumps are long, and a limit on attributes often cuts them short. */
function textIn(dump: Json | undefined, name: string): Json | undefined {
  const start = new RegExp(String.raw`"${name}": ?("(?:[^"\\]|\\[^u]|\\u\w{4})*)`).exec(String(dump))?.[1];
  return fieldOf(dump, name) ?? (start && parseJson(`${start}"`));
}

/** Older versions give the model's whole reply, with the arguments somewhere in it. */
function argument(name: string): (span: Span) => Json | undefined {
  return (span) => {
    const input = isDelegation(span) ? span.attributes["input.value"] : undefined;
    return input && (textIn(input, name) ?? textIn(textIn(input, "tool_string"), name));
  };
}

const describedTask = ({ attributes }: Span): Json | undefined => textIn(attributes["output.value"], "description");

const coworkerOf = argument("coworker");

function firstTaskOfCrew({ attributes }: Span): Json | undefined {
  const tasks = parseJson(String(attributes.crew_tasks));
  return Array.isArray(tasks) ? fieldOf(tasks[0], "description") : undefined;
}

/** CrewAI under OpenInference. A co-worker has no span of its own: its calls lie in the tool call that asked it. */
export const crewAi: Dialect = {
  scope: /instrumentation\.crewai$/,
  correctRole: (span) => (isDelegation(span) && !isUnknownCoworker(span) ? "agent" : undefined),
  shape({ name, attributes }, role) {
    if (role === "agent") return "twin";
    if (!name.endsWith(".kickoff")) return undefined;
    // A streaming crew returns its stream at once, and then runs in another trace.
    return String(attributes["output.value"]).startsWith("<crewai.types.streaming.") ? "setup" : "steps";
  },
  outcome(span) {
    if (isDelegation(span) && (failureInAnswer(span) || isUnknownCoworker(span))) return "failure";
    // Its tracer sets a status on whatever returns or fails.
    return span.status === "unset" ? "cancelled" : undefined;
  },
  isUnnamed: (span) => isDelegation(span) && coworkerOf(span) === undefined,
  agentName: [coworkerOf, "graph.node.id"],
  task: [argument("task"), argument("question"), describedTask, firstTaskOfCrew],
  error: [failureInAnswer, (span) => (isUnknownCoworker(span) ? span.attributes["output.value"] : undefined)],
};

/** CrewAI's wording reaches the model, whose span comes from the tracer of the model's own SDK. */
export const crewAiPrompts: Dialect = {
  bareTask: (text) => /^Current Task: (.+?)\n\nThis is the expected? criteria/s.exec(text)?.[1],
};
