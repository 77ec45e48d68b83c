// Whether a session or a run followed advice, as far as its own account and its row in `runs` tell.

import { PATTERNS } from "../../../learning/patterns/rules.ts";
import { toolFeatures } from "../../../learning/signals/features.ts";
import { meaningOf, tellTheSame } from "../../../learning/text/meaning.ts";
import { coverage } from "../../../learning/text/score.ts";
import { stanceOf } from "../../../learning/text/stance.ts";
import { isObject } from "../../../model/json.ts";
import type { Run } from "../../../model/run.ts";
import type { PatternThresholds } from "../../../model/settings/learning.ts";
import { signatureOf, VARIABLE } from "../../../text/error-signature.ts";
import type { Episode } from "../episodes.ts";
import type { Advice } from "./advice.ts";
import type { Finding } from "./by-calls.ts";

/** What it said itself: in its run's metadata, or by giving the same advice again with `applied` true or false. */
export function declaredFinding({ id, aliases, text, meaning }: Advice, { runs, learnings }: Episode): Finding {
  const ids: unknown[] = [id, ...aliases];
  const names = (key: string): boolean =>
    runs.some(({ metadata }) => isObject(metadata) && [metadata[key]].flat().some((each) => ids.includes(each)));
  if (names("applied_lessons")) return "applied";
  if (names("ignored_lessons")) return "missed";
  const forbids = (advice: string): boolean => coverage(meaningOf(advice), meaningOf(stanceOf(advice).rejected)) > 0.5;
  const repeats = (advice: string): boolean =>
    tellTheSame(meaningOf(advice), meaning) && forbids(advice) === forbids(text);
  const again = learnings.find(
    (each) => each.author !== "spanloop" && (ids.includes(each.id) || repeats(each.insight)),
  );
  return again ? (again.applied ? "applied" : "missed") : null;
}

/** For an episode that the advice is relevant to. */
export function recordedFinding(advice: Advice, episode: Episode, thresholds: PatternThresholds): Finding {
  const run = episode.runs.at(-1);
  const { pattern, feature, template } = advice.evidence;
  if (run && typeof pattern === "string") return ofPattern(pattern, run, thresholds);
  if (run && typeof feature === "string") return ofSignal(feature, advice, run);
  if (run && typeof template === "string") return ofFailure(template, run);
  return ofWords(advice, episode);
}

function ofPattern(name: string, run: Run, thresholds: PatternThresholds): Finding {
  const rule = PATTERNS.find((known) => known.name === name);
  if (!rule?.canTell(run)) return "unknown";
  if (rule.matches(run, thresholds)) return "missed";
  // A run escapes such a pattern just by succeeding, which shows nothing of how it worked.
  return rule.readsOutcome && !(name === "tests-skipped" && run.tests_passed !== null) ? "unknown" : "applied";
}

function ofSignal(feature: string, { evidence }: Advice, { tools_used }: Run): Finding {
  if (tools_used.length === 0 || !/^(?:tool|repeated|sequence):/.test(feature)) return "unknown";
  const isGood = (evidence.success_rate ?? 0) > (evidence.baseline_rate ?? 0);
  return toolFeatures(tools_used).includes(feature) === isGood ? "applied" : "missed";
}

function ofFailure(template: string, { error_message, tool_errors }: Run): Finding {
  const words = template.split(" ").filter((word) => !word.startsWith(VARIABLE));
  const errors = [...tool_errors.map(({ text }) => text), ...(error_message ? [error_message] : [])].map(signatureOf);
  return errors.some((error) => words.every((word) => error.includes(word))) ? "missed" : "unknown";
}

/** Advice in words can be checked where it names a command or a tool, or where the failure that it prevents recurs. */
function ofWords({ text, meaning, subject }: Advice, { runs, calls, failures }: Episode): Finding {
  const deeds = [...calls.flatMap(({ command }) => command ?? []), ...runs.flatMap(({ tools_used }) => tools_used)];
  const wasDone = (named: string): boolean => deeds.some((deed) => ` ${deed} `.includes(` ${named} `));
  const namedIn = (part: string): string[] => [...part.matchAll(/`([^`]+)`/g)].flatMap(([, named]) => named ?? []);
  const { wanted, rejected } = stanceOf(subject.kind === "correction" ? subject.said : text);
  const recurs = failures.some(({ description, prevention }) =>
    [description, prevention ?? ""].some((said) => tellTheSame(meaningOf(said), meaning)),
  );
  if (recurs || namedIn(rejected).some(wasDone)) return "missed";
  const steps = subject.kind === "command" ? [subject.worked] : subject.kind === "error" ? [] : namedIn(wanted);
  return steps.length > 0 && steps.every(wasDone) ? "applied" : "unknown";
}
