import { randomUUID } from "node:crypto";
import * as z from "zod";
import { catchUp } from "../../action/catch-up.ts";
import { parseRunRecord } from "../../sources/run-records/parse.ts";
import { tool } from "../tool.ts";

export const recordRun = tool({
  name: "record_run",
  description:
    "Records a finished attempt at a task, so that later runs can learn from it. Report the outcome as it was. A session that spanloop's hooks record needs no call.",
  writes: true,
  input: z.strictObject({
    task: z.string().trim().min(1),
    outcome: z.enum(["success", "partial", "failure", "error", "cancelled"]),
    id: z.string().optional().describe("The default is a new one. A known id makes this a further attempt."),
    timestamp: z.string().optional().describe("ISO 8601."),
    duration_seconds: z.number().min(0).optional(),
    agent: z.string().optional(),
    model: z.string().optional(),
    task_type: z.string().optional().describe("Such as bugfix or review."),
    tags: z.array(z.string()).optional(),
    tools_used: z.array(z.string()).optional().describe("In the order of the calls."),
    files_touched: z.array(z.string()).optional(),
    tests_passed: z.boolean().optional(),
    lint_passed: z.boolean().optional(),
    error_message: z.string().optional(),
    cost_usd: z.number().min(0).optional(),
    metadata: z.record(z.string(), z.any()).optional(),
  }),
  async run(workspace, { id = randomUUID(), ...fields }) {
    const { project, store } = workspace;
    const { run, doubts } = parseRunRecord({ id, ...fields }, { root: project.checkout, source: "mcp" });
    const { runs } = await store.add({ runs: [run] });
    await catchUp(workspace);
    return { id: run.id, outcome: run.outcome, is_new: runs.added > 0, notes: doubts };
  },
});
