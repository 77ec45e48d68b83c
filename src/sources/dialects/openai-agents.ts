import type { Span } from "../../model/span.ts";
import { type Dialect, inside } from "./dialect.ts";

/** OpenInference marks a whole workflow as an agent, under whatever name the author gave the workflow. */
const isWorkflow = ({ attributes }: Span): boolean =>
  attributes["openinference.span.kind"] === "AGENT" &&
  (attributes["graph.node.id"] ?? attributes["agent.name"]) === undefined;

/** The OpenAI Agents SDK, in Python and JavaScript. After a handoff the two agents are siblings. */
export const openAiAgents: Dialect = {
  scope: /openai[-_]agents$/,
  recordsAnswers: true,
  correctRole: (span) => (isWorkflow(span) || /^mcp[_ ](list[_ ])?tools\b/i.test(span.name) ? "other" : undefined),
  shape: (span) => (isWorkflow(span) ? "steps" : undefined),
  // Older tracers give an agent no id either. What it calls shows it to be one.
  parentRole: (_, role) => (role === "agent" ? "other" : role === "other" ? undefined : "worker"),
  handoffTo: [inside("output.value", "to_agent")],
  delegatedTask: [inside("input.value", "input")],
  handedBy: ["graph.node.parent_id", "gen_ai.agent.handoff_parent"],
};
