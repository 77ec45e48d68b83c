import type { Workspace } from "../store/workspace.ts";
import { conditionOf, type Filter } from "./filter.ts";

export const LEVELS = ["agents", "tools"] as const;
export type Level = (typeof LEVELS)[number];

export interface SequencesOptions extends Filter {
  /** The default is both. */
  of?: Level;
  /** The fewest occurrences. The default is 3. */
  min?: number;
  /** The most sequences of each level. The default is all. */
  limit?: number;
}

/** A row of the `sequences` view. */
export interface Sequence {
  level: Level;
  steps: string[];
  occurrences: number;
  traces: number;
  success_rate: number | null;
}

export const DEFAULT_MIN_OCCURRENCES = 3;

/**
 * The closed sequences, agents before tools and most frequent first. One is left out when a longer one that contains
 * it occurs as often. `agent` keeps the sequences that this agent is a step of, and those of its tool calls.
 */
export function sequences({ store }: Workspace, options: SequencesOptions = {}): Promise<Sequence[]> {
  const { agent = null, of = null, min = DEFAULT_MIN_OCCURRENCES, limit = null } = options;
  const { since, until, service } = options;
  const { sql, parameters } = conditionOf({ since, until, service });
  const inWindow = [conditionOf({ since }).sql, conditionOf({ until }, "last_start_time").sql].join(" and ");
  // The stored n-grams serve any time window. Leaving out another agent's or service's steps makes new neighbours.
  const grams =
    agent === null && service === undefined ? `internal.grams where ${inWindow}` : "internal.grams_of('chosen_steps')";
  // Whatever a longer sequence with the same count contains, one that is a single step longer contains too.
  return store.query<Sequence>(
    `with chosen_steps as (
       from internal.sequence_steps
       where ${sql} and level = coalesce($of, level) and ($agent is null or level = 'agents' or agent = $agent)
     ),
     chosen_grams as (from ${grams}),
     frequent as materialized (
       select level, steps, occurrences, traces, success_rate
       from internal.sequences_of('chosen_grams')
       where occurrences >= $min and level = coalesce($of, level)
         and ($agent is null or level = 'tools' or list_contains(steps, $agent))
     ),
     contained as (select level, unnest([steps[2:], steps[:-2]]) as steps, occurrences from frequent)
     select *
     from frequent anti join contained using (level, steps, occurrences)
     qualify $limit is null or row_number() over (partition by level order by occurrences desc, len(steps) desc, steps) <= $limit
     order by level, occurrences desc, len(steps) desc, steps`,
    { ...parameters, agent, of, min, limit },
  );
}
