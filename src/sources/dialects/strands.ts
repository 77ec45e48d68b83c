import { type Dialect, eventOf } from "./dialect.ts";

export const strands: Dialect = {
  scope: /^strands/,
  stampsOk: true,
  shape: ({ attributes }) =>
    /^invoke_(swarm|graph)$/.test(String(attributes["gen_ai.operation.name"])) ? "graph" : undefined,
  outcome({ attributes }) {
    if (attributes["strands.cancellation.type"] !== undefined) return "cancelled";
    return attributes["gen_ai.tool.status"] === "error" ? "failure" : undefined;
  },
  toolInput: [(span) => eventOf(span, "gen_ai.tool.message")?.content],
  finishReason: [(span) => eventOf(span, "gen_ai.choice")?.finish_reason],
};
