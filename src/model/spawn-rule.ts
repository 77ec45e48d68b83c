export type Verdict = "allowed" | "violation" | "unknown";

export type Edge = "spawn" | "handoff";

/** Why a delegation cannot be tied to two agents. */
export type Gap =
  /** Its ancestors end at a span that never came, or form a cycle. */
  | "missing_span"
  /** The agent started in the middle of a run, and no span says who started it. */
  | "no_parent"
  /** A tool call delegated, and no agent's span followed. */
  | "no_agent";

export interface TierRule {
  can_spawn?: string[];
  cannot_spawn?: string[];
}

export interface AgentTier {
  agent: string;
  tier: string;
  /** Where the tier was read: a file, or `span`. */
  origin: string;
}

export interface SpawnException {
  parent: string;
  child: string;
  reason?: string;
  /** ISO 8601; the exception holds up to this moment. */
  until?: string;
}

/** Who may spawn whom. The views, the gate and the guard all judge by this one value. */
export interface SpawnPolicy {
  rules: Record<string, TierRule>;
  tiers: AgentTier[];
  exceptions: SpawnException[];
}

export interface TierVerdict {
  parent_tier: string;
  tier: string;
  verdict: Verdict;
  /** The rule that decided, in words. */
  rule: string;
}

export const DEFAULT_RULES: Record<string, TierRule> = {
  strategic: { can_spawn: ["strategic", "tactical"], cannot_spawn: ["operational"] },
  tactical: { can_spawn: ["tactical", "operational"], cannot_spawn: ["strategic"] },
  operational: { can_spawn: ["operational"], cannot_spawn: ["tactical", "strategic"] },
};

export function tiersOf(rules: Record<string, TierRule>): string[] {
  const named = Object.values(rules).flatMap((rule) => [...(rule.can_spawn ?? []), ...(rule.cannot_spawn ?? [])]);
  return [...new Set([...Object.keys(rules), ...named])];
}

/** The verdict for every pair of tiers that the rules can judge. A pair that is not listed is unknown. */
export function tierVerdicts(rules: Record<string, TierRule>): TierVerdict[] {
  return Object.entries(rules).flatMap(([parent_tier, { can_spawn, cannot_spawn }]) =>
    tiersOf(rules).map((tier): TierVerdict => {
      const pair = { parent_tier, tier };
      if (cannot_spawn?.includes(tier))
        return { ...pair, verdict: "violation", rule: `${parent_tier} cannot spawn ${tier}` };
      if (!can_spawn || can_spawn.includes(tier))
        return { ...pair, verdict: "allowed", rule: `${parent_tier} can spawn ${tier}` };
      return {
        ...pair,
        verdict: "violation",
        rule: `${parent_tier} can spawn only ${can_spawn.join(", ") || "nothing"}`,
      };
    }),
  );
}

export interface SpawnJudgement {
  verdict: Verdict;
  rule: string | null;
  parent: AgentTier | null;
  child: AgentTier | null;
}

/** Judges one spawn before it happens. `stated` gives the tiers that the spans would carry, the weakest source. */
export function judgeSpawn(
  policy: SpawnPolicy,
  names: { parent: string; child: string },
  now: Date,
  stated: { parent?: string; child?: string } = {},
): SpawnJudgement {
  const tierOf = (agent: string, fallback?: string): AgentTier | null =>
    policy.tiers.find((known) => known.agent === agent) ??
    (fallback ? { agent, tier: fallback.toLowerCase(), origin: "span" } : null);
  const parent = tierOf(names.parent, stated.parent);
  const child = tierOf(names.child, stated.child);
  const exception = policy.exceptions.find(
    (entry) =>
      entry.parent === names.parent && entry.child === names.child && (!entry.until || now <= new Date(entry.until)),
  );
  if (exception) return { verdict: "allowed", rule: exceptionRule(exception), parent, child };
  const match = tierVerdicts(policy.rules).find(
    (pair) => pair.parent_tier === parent?.tier && pair.tier === child?.tier,
  );
  return { verdict: match?.verdict ?? "unknown", rule: match?.rule ?? null, parent, child };
}

export function exceptionRule({ reason }: SpawnException): string {
  return reason ? `exception: ${reason}` : "exception";
}
