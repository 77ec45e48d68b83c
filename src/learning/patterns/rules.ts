import { isObject } from "../../model/json.ts";
import { isJudged, type RunRecord } from "../../model/run.ts";
import type { PatternThresholds } from "../../model/settings/learning.ts";
import { hasTrait } from "../../model/source-traits.ts";
import { isSourceFile, isTestFile } from "./file-kinds.ts";

type Facts = Pick<
  RunRecord,
  | "outcome"
  | "duration_seconds"
  | "files_touched"
  | "tests_passed"
  | "lint_passed"
  | "error_message"
  | "metadata"
  | "source"
>;

export interface PatternRule {
  name: string;
  description: string;
  category: "process" | "code" | "scope";
  impact: "high" | "medium";
  /** Completes "3 runs …". */
  finding: string;
  advice: string;
  /** The outcome is part of the rule, so its success rate measures nothing and its lesson gives none. */
  readsOutcome?: true;
  /** Whether a run records what the rule looks at. Only such runs are a fair baseline. */
  canTell(run: Facts): boolean;
  matches(run: Facts, thresholds: PatternThresholds): boolean;
}

/** Whether the run is known to have gone without tests, as opposed to saying nothing about them. */
export function isKnownUntested({ tests_passed, metadata, source, files_touched }: Facts): boolean {
  if (tests_passed !== null) return false;
  const stated = isObject(metadata) && isObject(metadata.verification) ? metadata.verification.tests : null;
  if (typeof stated === "string" && /^skip/i.test(stated.trim())) return true;
  return hasTrait({ source }, "every_command") && files_touched.some(isSourceFile);
}

/** A run record has a field for tests. Any other source that says nothing about them is not accused of skipping them. */
export function couldReportTests(run: Facts): boolean {
  return run.tests_passed !== null || hasTrait(run, "test_field") || isKnownUntested(run);
}

export function isUnsuccessful({ outcome }: Pick<Facts, "outcome">): boolean {
  return outcome !== "success" && isJudged({ outcome });
}

export const PATTERNS: readonly PatternRule[] = [
  {
    name: "tests-skipped",
    description: "The run ended with no test result",
    category: "process",
    impact: "high",
    finding: "ended with no test result and did not succeed",
    advice: "Run the tests before you finish.",
    canTell: () => true,
    readsOutcome: true,
    matches: (run) =>
      isKnownUntested(run) || (couldReportTests(run) && isUnsuccessful(run) && run.tests_passed === null),
  },
  {
    name: "tests-failed",
    description: "The tests ran and failed",
    category: "code",
    impact: "high",
    finding: "ended with failing tests",
    advice: "Run the tests early, and again after each change.",
    canTell: (run) => run.tests_passed !== null,
    matches: (run) => run.tests_passed === false,
  },
  {
    name: "lint-failed",
    description: "The linter ran and failed",
    category: "code",
    impact: "medium",
    finding: "ended with lint errors",
    advice: "Run the linter before you finish.",
    canTell: (run) => run.lint_passed !== null,
    matches: (run) => run.lint_passed === false,
  },
  {
    name: "scope-creep",
    description: "The run took long or touched many files",
    category: "scope",
    impact: "medium",
    finding: "took long or touched many files",
    advice: "Keep the change small, or split the task.",
    canTell: (run) => run.duration_seconds !== null || run.files_touched.length > 0,
    matches: (run, limits) =>
      (run.duration_seconds ?? 0) > limits.scope_creep_seconds || run.files_touched.length > limits.scope_creep_files,
  },
  {
    name: "quick-failure",
    description: "The run failed soon after it began",
    category: "process",
    impact: "high",
    finding: "failed soon after they began",
    advice: "Check the set-up and read the task through first.",
    canTell: (run) => run.duration_seconds !== null,
    readsOutcome: true,
    matches: ({ outcome, duration_seconds }, limits) =>
      (outcome === "failure" || outcome === "error") && (duration_seconds ?? Infinity) < limits.quick_failure_seconds,
  },
  {
    name: "long-running",
    description: "The run took very long",
    category: "scope",
    impact: "medium",
    finding: "took very long",
    advice: "Work in steps that can each be checked.",
    canTell: (run) => run.duration_seconds !== null,
    matches: (run, limits) => (run.duration_seconds ?? 0) > limits.long_running_seconds,
  },
  {
    name: "no-test-files",
    description: "Source files changed and no test file did",
    category: "process",
    impact: "medium",
    finding: "changed source files and no test file",
    advice: "Add or update a test with the change.",
    canTell: (run) => run.files_touched.length > 0,
    matches: ({ files_touched }) => files_touched.some(isSourceFile) && !files_touched.some(isTestFile),
  },
  {
    name: "success-with-errors",
    description: "The run succeeded and still reported an error",
    category: "process",
    impact: "medium",
    finding: "succeeded and still reported an error",
    advice: "Check that the error is harmless.",
    canTell: () => true,
    readsOutcome: true,
    matches: (run) => run.outcome === "success" && Boolean(run.error_message?.trim()),
  },
];

/** The names of the patterns that a run matches. The thresholds are `project.settings.learning.patterns`. */
export function patternsOf(run: Facts, thresholds: PatternThresholds): string[] {
  return PATTERNS.filter((rule) => rule.matches(run, thresholds)).map(({ name }) => name);
}
