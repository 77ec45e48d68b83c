import * as z from "zod";
import { flag, list, name, time, word } from "../fields.ts";
import { DEFAULT_RULES } from "../spawn-rule.ts";

/** Any word may name a tier, so a slip of the finger would make a new one, and a rule that forbids nothing. */
function checkSpelling(given: string, context: z.RefinementCtx): void {
  const word = given.trim().toLowerCase();
  const meant = /^[a-z]+$/.test(word) && Object.keys(DEFAULT_RULES).find((known) => isOneSlipFrom(word, known));
  if (meant) context.addIssue({ code: "custom", message: `"${given}" looks like a misspelling of ${meant}` });
}

/** One letter added, dropped or changed, or two swapped. */
function isOneSlipFrom(word: string, known: string): boolean {
  const at = [...`${word} `].findIndex((letter, place) => letter !== `${known} `[place]);
  if (at < 0) return false;
  const [rest, right] = [word.slice(at), known.slice(at)];
  const swapped = rest.slice(1, 2) + rest.slice(0, 1) + rest.slice(2);
  return [rest.slice(1), swapped].includes(right) || [rest, rest.slice(1)].includes(right.slice(1));
}

const tier = (): z.ZodType<string, unknown> =>
  name()
    .superRefine(checkSpelling)
    .transform((text) => text.toLowerCase());

const tierRule = z
  .strictObject({
    can_spawn: list(tier()).optional().describe("The only tiers that it may spawn."),
    cannot_spawn: list(tier()).optional().describe("Tiers that it may not spawn. It wins over can_spawn."),
  })
  // `can_spawn:` with nothing after it reads as "no one", and would allow everyone.
  .refine((rule) => rule.can_spawn ?? rule.cannot_spawn, "give can_spawn or cannot_spawn; an empty list is []");

/** `planner: strategic` is short for `planner: { tier: strategic }`. */
const agentEntry = z.preprocess(
  (value) => (typeof value === "string" ? { tier: value } : value),
  z.strictObject({ tier: tier().optional().describe("strategic, tactical, operational, or a tier of your own.") }),
);

export const spawnSettings = {
  allowed_spawns: z
    .record(z.string().superRefine(checkSpelling), tierRule)
    .default({})
    .describe("Per tier, the tiers that it may and may not spawn. Tiers not named keep their defaults."),
  agents: z
    .record(z.string(), agentEntry)
    .default({})
    .describe("The tier of each agent. It wins over the registry and over what spans say."),
  registry: name().optional().describe("A folder of agent files, or an INDEX.md. The default is .claude/agents."),
  exceptions: z
    .array(
      z.strictObject({
        parent: name().describe("The agent that spawns."),
        child: name().describe("The agent that is spawned."),
        reason: name().optional().describe("Why, for the record."),
        until: time().optional().describe("When the exception ends."),
      }),
    )
    .default([])
    .describe("Pairs of agents that may break the rules, for good or until a date."),
  handoffs: word(["judge", "ignore"])
    .default("judge")
    .describe("Whether a handoff is judged like a spawn, or left out of the policy."),
  enforce: flag().default(false).describe("Whether exec and the hook block a forbidden spawn, and do not just warn."),
  strict: flag().default(false).describe("Whether a spawn that cannot be judged counts as forbidden."),
};
