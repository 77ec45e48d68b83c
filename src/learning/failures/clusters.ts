import type { Evidence } from "../../model/lesson.ts";
import type { Run, ToolError } from "../../model/run.ts";
import { RateComparison, verdictOf } from "../../statistics/compare-rates.ts";
import { groupBy } from "../../statistics/summaries.ts";
import { gistOf } from "../../text/error-signature.ts";
import { oneLine } from "../../text/escape.ts";
import { type Counts, commonest, evidenceOf } from "../evidence.ts";
import { isUnsuccessful } from "../patterns/rules.ts";
import { knownTimes, type RunOrCall, taskKey } from "../runs.ts";
import { type ErrorTemplate, errorTemplates } from "./templates.ts";

export type Trend = "rising" | "falling" | "steady";

export interface FailureCluster extends ErrorTemplate {
  /** How many runs met the error, in how many tasks, and how often in all. */
  runs: number;
  tasks: number;
  occurrences: number;
  /** Of those runs, the ones that did not succeed, and the ones that succeeded all the same. */
  failed_runs: number;
  recovered_runs: number;
  /** The tool that recovered runs called right after the error, commonest first. */
  next_steps: { tool: string; runs: number }[];
  example: string;
  tools: string[];
  agents: string[];
  /** Whether only agents below the top one met it. */
  is_nested: boolean;
  /** Null when too few runs have a time. */
  trend: Trend | null;
  first_seen: string | null;
  last_seen: string | null;
  evidence: Evidence;
}

interface Occurrence extends ToolError {
  run: Run;
}

const FEWEST_FOR_TREND = 4;
const TRENDS = { higher: "rising", lower: "falling", unclear: "steady" } as const;

/** The errors of these runs by template, those met in most tasks first. */
export function failureClusters(runs: readonly Run[]): FailureCluster[] {
  const occurrences = occurrencesIn(runs);
  const templates = errorTemplates(occurrences.map(({ text }) => text));
  const times = knownTimes(runs);
  const trendOf = trendsAmong([...times.values()]);
  return [...groupBy(occurrences, ({ text }) => templates.get(text) as ErrorTemplate)]
    .map(([template, members]) => clusterOf(template, members, times, trendOf))
    .sort((a, b) => b.tasks - a.tasks || b.runs - a.runs || (a.id < b.id ? -1 : 1));
}

/** A run lists the errors of the agents below it too. Each counts for the call where it began, if that is here. */
function occurrencesIn(runs: readonly (Run & Partial<RunOrCall>)[]): Occurrence[] {
  const nested = groupBy(
    runs.filter(({ is_nested }) => is_nested),
    ({ trace_id }) => trace_id,
  );
  return runs.flatMap((run) => {
    const below = nested.get(run.trace_id) ?? [];
    const hasCause = run.is_relayed && below.some((call) => isUnsuccessful(call) && !call.is_relayed);
    const errors = errorsOf(hasCause ? { ...run, error_message: null } : run);
    if (run.is_nested || errors.length === 0) return errors.map((error) => ({ ...error, run }));
    const theirs = groupBy(
      below.flatMap(({ tool_errors }) => tool_errors),
      ({ tool, text }) => `${tool} ${text}`,
    );
    return errors.flatMap((error) => (theirs.get(`${error.tool} ${error.text}`)?.pop() ? [] : { ...error, run }));
  });
}

/** A run's tool errors, and its own error unless that repeats one of them. */
export function errorsOf({ tool_errors, error_message }: Run): ToolError[] {
  const errors = tool_errors.filter(({ text }) => text?.trim());
  const isNew = error_message?.trim() && !errors.some(({ text }) => text === error_message);
  return isNew ? [...errors, { tool: null, text: error_message as string }] : errors;
}

function clusterOf(
  template: ErrorTemplate,
  members: Occurrence[],
  timesByRun: Map<Run, string>,
  trendOf: (times: string[]) => Trend | null,
): FailureCluster {
  const firsts = [...groupBy(members, ({ run }) => run).values()].map(([first]) => first as Occurrence);
  const runs = firsts.map(({ run }) => run);
  const recovered = firsts.filter(({ run }) => run.outcome === "success");
  const times = runs.flatMap((run) => timesByRun.get(run) ?? []).sort();
  const names = (values: (string | null)[]): string[] => commonest(values).map(({ name }) => name);
  return {
    ...template,
    runs: runs.length,
    tasks: new Set(runs.map(taskKey)).size,
    occurrences: members.length,
    failed_runs: runs.filter(isUnsuccessful).length,
    recovered_runs: recovered.length,
    next_steps: nextStepsOf(commonest(recovered.map(stepAfter))),
    example: exampleOf(names(members.map(({ text }) => text))[0] ?? ""),
    tools: names(firsts.map(({ tool }) => tool)),
    agents: names(runs.map(({ agent }) => agent)),
    is_nested: runs.every((run) => "is_nested" in run && run.is_nested),
    trend: trendOf(times),
    first_seen: times[0] ?? null,
    last_seen: times.at(-1) ?? null,
    evidence: evidenceOf(runs),
  };
}

/** An error may not say which call it came from. That is taken to be the first only if at most one call went well. */
function stepAfter({ run, tool, step }: Occurrence): string | null {
  if (step !== undefined && step !== null) return run.tools_used[step + 1] ?? null;
  const calls = run.tools_used.filter((name) => name === tool).length;
  const errors = run.tool_errors.filter((error) => error.tool === tool).length;
  if (tool === null || calls === 0 || calls > errors + 1) return null;
  return run.tools_used[run.tools_used.indexOf(tool) + 1] ?? null;
}

function trendsAmong(all: string[]): (times: string[]) => Trend | null {
  all.sort();
  const middle = all[all.length >> 1] ?? "";
  const earlier = all.indexOf(middle);
  return (times) => {
    const later = times.filter((time) => time >= middle).length;
    return trendBetween({ earlier: times.length - later, later }, { earlier, later: all.length - earlier });
  };
}

/** How many runs came before the median time of all, and how many did not. */
export interface Halves {
  earlier: number;
  later: number;
}

/** Sets an error's rate in the later half of the runs against the earlier, so more traffic alone is no rise. */
export function trendBetween(met: Halves, all: Halves): Trend | null {
  const rateIn = (half: keyof Halves): { runs: number; successes: number } => ({
    runs: all[half],
    successes: met[half],
  });
  const comparison = RateComparison.of([[rateIn("later"), rateIn("earlier")]]);
  return comparison && met.earlier + met.later >= FEWEST_FOR_TREND ? TRENDS[verdictOf(comparison.once())] : null;
}

export function nextStepsOf(commonestSteps: Counts): FailureCluster["next_steps"] {
  return commonestSteps.slice(0, 3).map(({ name, count }) => ({ tool: name, runs: count }));
}

export function exampleOf(text: string): string {
  return oneLine(gistOf(text), 300);
}
