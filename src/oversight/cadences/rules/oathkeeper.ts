// oathkeeper finds promises in an agent's messages. A pattern is proposed when the runs that use it mostly end badly.
// Patterns are RE2: no look-around and no back-references.
import { isUnsuccessful } from "../../../learning/patterns/rules.ts";
import type { Draft } from "../../../model/proposal.ts";
import { isJudged, type Run } from "../../../model/run.ts";
import { groupBy } from "../../../statistics/summaries.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { integer, plural } from "../../../text/format.ts";
import { FEWEST_RUNS, ruleDraft } from "./rule-draft.ts";

interface Phrase {
  category: string;
  /** Completes "the agent …". */
  act: string;
  pattern: RegExp;
  should_match: string[];
  should_not_match: string[];
}

export const OATHKEEPER_PHRASES: Phrase[] = [
  {
    category: "followup",
    act: "puts work off",
    pattern:
      /(?:will|['’]ll) (?:\w+ ){1,6}(?:later|next time|afterwards|in a follow-?up)\b|\bleft for (?:later|a follow-?up)\b/i,
    should_match: ["I will add the tests later.", "The migration is left for a follow-up."],
    should_not_match: ["I added the tests."],
  },
  {
    category: "temporal",
    act: "promises to look again",
    pattern:
      /(?:will|['’]ll) (?:check|look|try|retry|report)(?: \w+){0,3} (?:in \d+ (?:second|minute|hour)s?|tomorrow|shortly)\b/i,
    should_match: ["I'll check the build in 10 minutes."],
    should_not_match: ["The build took 10 minutes."],
  },
  {
    category: "conditional",
    act: "makes a promise that waits on an event",
    pattern: /\b(?:once|as soon as|when) (?:\w+ ){1,6}\w+, (?:I|we)(?: will|['’]ll)\b/i,
    should_match: ["Once the review is done, I will merge it."],
    should_not_match: ["Once the review was done, I merged it."],
  },
  {
    category: "untracked_problem",
    act: "waves a failure aside",
    pattern:
      /\b(?:pre-?existing|unrelated|known) (?:test )?(?:failure|error|bug)s?\b|\b(?:failure|error)s? (?:is|are) (?:unrelated|pre-?existing)\b/i,
    should_match: ["The two failures are unrelated to my change."],
    should_not_match: ["I fixed both failures."],
  },
  {
    category: "speculative",
    act: "claims a fix that it has not checked",
    pattern: /\b(?:should|ought to) (?:now )?(?:work|pass|fix|be fixed)\b|\bprobably (?:works|fixed|fine)\b/i,
    should_match: ["This should fix the crash."],
    should_not_match: ["The tests pass."],
  },
];

/** Where the dialects keep what an agent or a model said. */
const SAID = `concat_ws(' ', attributes ->> 'gen_ai.output.messages', attributes ->> 'output.value',
  attributes ->> 'gen_ai.completion.0.content', attributes ->> 'ai.response.text')`;

const SPOKEN = `
  with said as (select trace_id, ${SAID} as text from spans where role in ('agent', 'llm'))
  select distinct pattern, trace_id
  from said, (select unnest($patterns) as pattern)
  where text <> '' and regexp_matches(text, pattern, 'i')`;

const LEAST_CONFIDENCE = 0.5;

export async function oathkeeperRules(
  { store }: Workspace,
  runs: readonly (Run & { is_nested: boolean })[],
): Promise<Draft[]> {
  const judged = runs.filter((run) => isJudged(run) && !run.is_nested);
  if (judged.filter(isUnsuccessful).length < FEWEST_RUNS) return [];
  const patterns = OATHKEEPER_PHRASES.map(({ pattern }) => pattern.source);
  const spoken = await store.query<{ pattern: string; trace_id: string }>(SPOKEN, { patterns });
  const byPattern = groupBy(spoken, ({ pattern }) => pattern);
  const stated = judged.map(({ error_message, metadata, extra }) => JSON.stringify([error_message, metadata, extra]));

  return OATHKEEPER_PHRASES.flatMap(({ act, pattern, ...phrase }) => {
    const traces = new Set(byPattern.get(pattern.source)?.map(({ trace_id }) => trace_id));
    const users = judged.filter((run, place) => traces.has(run.trace_id ?? "") || pattern.test(stated[place] ?? ""));
    const failed = users.filter(isUnsuccessful);
    const confidence = Number(((failed.length + 1) / (users.length + 2)).toFixed(2));
    if (failed.length < FEWEST_RUNS || confidence < LEAST_CONFIDENCE) return [];
    return ruleDraft({
      tool: "oathkeeper",
      name: phrase.category,
      title: `the agent ${act}`,
      reasoning: `In ${plural(users.length, "run")} the agent ${act}, and ${integer(failed.length)} of them did not succeed.`,
      specification: { ...phrase, pattern: `(?i)${pattern.source}`, confidence },
      runs: failed,
    });
  });
}
