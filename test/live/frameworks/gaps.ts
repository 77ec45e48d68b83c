// The facts that a framework does not export. Each function turns a run of the model's log into what can be known of it.
// docs/frameworks.md tells users of each.
import type { RunFacts } from "./compare.ts";

export type Gaps = (run: RunFacts, mode: "plain" | "streaming") => void;

const NO_CALLS_SEEN = {
  answered_model_calls: 0,
  failed_model_calls: 0,
  input_tokens: null,
  output_tokens: null,
  cache_read_tokens: null,
  tools: [],
};

/** A run that throws never ends its root span, unless it streams. */
export const openAiAgentsJsGaps: Gaps = (run, mode) => {
  if (run.outcome !== "cancelled" || mode === "streaming") return;
  run.outcome = "unknown";
  run.calls.planner.edge = "spawn";
};

/** Ctrl-C leaves the spans of other threads open. When streaming, the whole crew runs in one. */
export const crewAiGaps: Gaps = (run, mode) => {
  if (run.outcome !== "cancelled") return;
  Object.assign(run, mode === "plain" ? { calls: { planner: run.calls.planner } } : { outcome: "unknown", calls: {} });
};

/** A cancelled agent never ends the span of its loop, which ties it to its calls. */
export const strandsGaps: Gaps = (run) => {
  if (run.outcome !== "cancelled") return;
  for (const call of Object.values(run.calls)) Object.assign(call, NO_CALLS_SEEN, { parent: null });
};

/** It counts no cached tokens, and never ends the span of an agent that fails or is cancelled. */
export const smolagentsGaps: Gaps = (run, mode) => {
  for (const call of Object.values(run.calls))
    Object.assign(call, call.outcome === "failure" ? NO_CALLS_SEEN : { cache_read_tokens: null });
  if (run.outcome !== "cancelled") return;
  run.outcome = "unknown";
  run.calls = mode === "streaming" ? { planner: { ...run.calls.planner, outcome: "unknown" } } : {};
};
