import type { Span } from "../../model/span.ts";
import { type Dialect, inside, matchIn } from "./dialect.ts";

const messageOf = ({ status_message }: Span): string => status_message ?? "";
const isStreamed = inside("input.value", "stream");
const failedMember = matchIn(messageOf, /Error executing request to team member '(.+?)'/);

/** Its tracer never ends the span of a managed agent that fails, so the manager's step is all that tells of that call. */
export const smolagents: Dialect = {
  scope: /instrumentation\.smolagents$/,
  recordsAnswers: true,
  correctRole: (span, marked) => (marked === "other" && failedMember(span) ? "agent" : undefined),
  shape: (span) => (span.name.startsWith("Step ") && failedMember(span) ? "witness" : undefined),
  parentRole: (span, role) =>
    role === "agent" && span.status === "error" && !failedMember(span) ? "other" : undefined,
  // A streamed run gets the status OK however it ends, but only one that got to its end has a final answer.
  outcome: (span, role) =>
    role === "agent" &&
    span.status === "ok" &&
    isStreamed(span) &&
    !String(span.attributes["output.value"]).includes("FinalAnswerStep(")
      ? "unknown"
      : undefined,
  agentName: [(span) => (span.name.startsWith("Step ") ? failedMember(span) : undefined)],
  task: [matchIn(messageOf, /with arguments \{['"]task['"]: (?:'|")(.+?)(?<!\\)['"][,}]/s)],
  bareTask: (text) =>
    /^(?:New task:\n)?(?:You're a helpful agent named .*?\nTask:\n(.+?)\n---\nYou're helping.*|(.+))$/s
      .exec(text)
      ?.slice(1)
      .find(Boolean),
};
