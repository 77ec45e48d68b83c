// The attributes that spanloop itself defines. Span YAML and the SDK write them, and any other tracer may.

import { isObject, type Json, type JsonObject, parseJson } from "../../model/json.ts";
import { OUTCOME_BASES, RUN_OUTCOMES, type RunOutcome } from "../../model/run.ts";
import { hasTrait } from "../../model/source-traits.ts";
import type { Attributes, CallOutcome, Span } from "../../model/span.ts";

const TASK_KEYS = ["task_description", "agent.task"];
const AGENT_KEYS = ["agent.tier", "agent.name", ...TASK_KEYS];

/** Were `failed` not understood, the span's unset status would make it a success. */
const OUTCOME_WORDS = new Map<string | undefined, RunOutcome | "refused">([
  ...[...RUN_OUTCOMES, "refused" as const].map((outcome) => [outcome, outcome] as const),
  ...["ok", "pass", "passed", "succeeded"].map((word) => [word, "success"] as const),
  ...["fail", "failed"].map((word) => [word, "failure"] as const),
  ["timeout", "error"],
  ["canceled", "cancelled"],
]);

export function textOf(value: Json | undefined): string | undefined {
  return typeof value === "string" ? value.trim() || undefined : typeof value === "number" ? String(value) : undefined;
}

export function wordOf(value: Json | undefined): string | undefined {
  return textOf(value)?.toLowerCase();
}

/** Asked only when no dialect marks the span. */
export function describesAgent({ source, attributes }: Span): boolean {
  return hasTrait({ source }, "plain_spans") || AGENT_KEYS.some((key) => attributes[key] !== undefined);
}

export function statedTaskOf({ attributes }: Span): string | undefined {
  return textOf(attributes.task_description) ?? textOf(attributes["agent.task"]);
}

export function declaredOutcome({ attributes }: Span): CallOutcome | undefined {
  const outcome = OUTCOME_WORDS.get(wordOf(attributes["run.outcome"]));
  return outcome === "partial" || outcome === "error" ? "failure" : outcome;
}

/** What the `run.*` attributes say, or undefined when there are none. */
export function runFactsOf(attributes: Attributes): JsonObject | undefined {
  const outcome = RUN_OUTCOMES.find((known) => known === OUTCOME_WORDS.get(wordOf(attributes["run.outcome"])));
  const metadata = attributes["run.metadata"];
  const facts = Object.entries({
    id: textOf(attributes["run.id"]),
    task_id: textOf(attributes["task.id"]),
    outcome,
    outcome_basis:
      outcome && (OUTCOME_BASES.find((known) => known === wordOf(attributes["run.outcome_basis"])) ?? "declared"),
    tags: listOf(attributes["run.tags"]),
    files_touched: listOf(attributes["run.files_touched"]),
    tests_passed: flagOf(attributes["run.tests_passed"]),
    lint_passed: flagOf(attributes["run.lint_passed"]),
    metadata: typeof metadata === "string" ? parseJson(metadata) : isObject(metadata) ? metadata : undefined,
  }).filter(([, value]) => value !== undefined);
  return facts.length > 0 ? (Object.fromEntries(facts) as JsonObject) : undefined;
}

export function listOf(value: Json | undefined): string[] | undefined {
  const items = typeof value === "string" ? (value.startsWith("[") ? parseJson(value) : value.split(",")) : value;
  return Array.isArray(items) ? items.flatMap((item) => textOf(item) ?? []) : undefined;
}

function flagOf(value: Json | undefined): boolean | undefined {
  const word = typeof value === "boolean" ? String(value) : wordOf(value);
  return word === "true" ? true : word === "false" ? false : undefined;
}
