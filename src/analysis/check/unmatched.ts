import type { Workspace } from "../../store/workspace.ts";
import { conditionOf, type Filter } from "../filter.ts";
import type { SpawnPair } from "./spawns.ts";

export interface Unmatched {
  /** The agents that have a tier. */
  declared: string[];
  /** The agents that ran, most calls first. */
  seen: string[];
}

/** Null unless tiers are declared and none of those agents ran, as happens when spans name them otherwise. */
export async function unmatchedPolicy(
  { store, project }: Workspace,
  { since, until, service }: Filter,
  spawns: SpawnPair[],
): Promise<Unmatched | null> {
  const declared = project.spawnPolicy.tiers.map(({ agent }) => agent);
  const hasRun = ({ agent, gap }: SpawnPair): boolean => gap !== "no_agent" && declared.includes(agent);
  if (declared.length === 0 || spawns.some(hasRun)) return null;
  const { sql, parameters } = conditionOf({ since, until, service });
  const rows = await store.query<{ agent: string }>(
    `select agent from agent_calls where ${sql} group by agent order by count(*) desc, agent`,
    parameters,
  );
  const seen = rows.map(({ agent }) => agent);
  return seen.some((agent) => declared.includes(agent)) ? null : { declared, seen };
}
