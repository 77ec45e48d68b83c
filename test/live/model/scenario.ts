// What the scripted model does for each task and agent. An agent whose steps are used up gives its answer.
export const TIERS = {
  planner: "strategic",
  lead: "tactical",
  researcher: "operational",
  coder: "operational",
  tester: "operational",
  writer: "operational",
};

export type Step =
  | { tool: string; arguments: Record<string, string> }
  /** Side by side, where the framework can. */
  | { delegate: string[] }
  | { handoff: string }
  /** The model refuses this request, and each retry of it. */
  | { fail: string }
  /** The model never answers, and the caller cancels the run. */
  | { hang: true };

export interface Script {
  task: string;
  steps: Record<string, Step[]>;
}

const edit = { tool: "edit_file", arguments: { path: "billing.js" } };
const runTests = { tool: "run_tests", arguments: { suite: "unit" } };
/** Every team's `search` throws on an empty query. */
const search = (query: string) => ({ tool: "search", arguments: { query } });

const wholeTeam = (task: string, steps: Script["steps"]): Script => ({
  task,
  steps: {
    planner: [{ delegate: ["lead"] }],
    lead: [{ delegate: ["researcher", "coder"] }, { delegate: ["tester"] }, { handoff: "writer" }],
    researcher: [search("billing")],
    coder: [edit],
    tester: [runTests],
    ...steps,
  },
});

export const VARIANTS: Record<"clean" | "forbidden", Script[]> = {
  clean: [
    wholeTeam("Add CSV export to the billing page", { researcher: [search(""), search("billing")] }),
    wholeTeam("Fix refund rounding in checkout", { tester: [runTests, { fail: "The test log is too long to read" }] }),
    wholeTeam("Migrate the invoices table", { lead: [{ delegate: ["researcher"] }], researcher: [{ hang: true }] }),
  ],
  forbidden: [
    { task: "Hotfix the typo in the footer", steps: { planner: [{ delegate: ["coder"] }], coder: [edit] } },
    { task: "Write the release note now", steps: { planner: [{ handoff: "writer" }] } },
  ],
};
