import { type Dialect, inside, matchIn } from "./dialect.ts";

const status = inside("mastra.agent_run.output", "status");

export const mastra: Dialect = {
  scope: /^@mastra\//,
  stampsOk: true,
  recordsAnswers: true,
  outcome: (span) => (status(span) === "aborted" || status(span) === "suspended" ? "cancelled" : undefined),
  spawnedAgent: [matchIn("gen_ai.tool.name", /^agent-(.+)/)],
  task: ["mastra.agent_run.input", "mastra.workflow_run.input"],
};
