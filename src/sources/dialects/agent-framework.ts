import { type Dialect, matchIn } from "./dialect.ts";

const handoffInAnswer = matchIn("gen_ai.output.messages", /"name": ?"handoff_to_([^"]+)"/);

/** Microsoft Agent Framework. */
export const agentFramework: Dialect = {
  scope: /^agent_framework$/,
  shape({ name, attributes }) {
    if (name === "workflow.build") return "setup";
    if (name !== "workflow.run" && attributes["gen_ai.operation.name"] !== "invoke_workflow") return undefined;
    return /^(Sequential|Concurrent)$/.test(String(attributes["gen_ai.workflow.name"])) ? "steps" : "graph";
  },
  // The workflow takes a handoff before it runs as a tool, so only the model's answer shows it.
  handoffTo: [(span) => (span.attributes["gen_ai.operation.name"] === "chat" ? handoffInAnswer(span) : undefined)],
};
