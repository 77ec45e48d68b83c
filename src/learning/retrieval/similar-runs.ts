import { RUN_OUTCOMES, type RunOutcome } from "../../model/run.ts";
import { DAY_MS } from "../../model/time.ts";
import { sum } from "../../statistics/summaries.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { RunOrCall } from "../runs.ts";
import { inverseFrequency } from "../text/score.ts";
import { PartReader } from "./part-reader.ts";
import { Query } from "./relevance.ts";
import { openRunIndex, type RunIndex, type UpdateElsewhere } from "./run-index.ts";

export interface SimilarRun {
  run: RunOrCall;
  /** From 0 to 1, by words, tags and files alone. */
  relevance: number;
}

/** How many matched runs have one outcome and one set of patterns. */
export interface Tally {
  outcome: RunOutcome;
  /** As `patternBits` gives them. */
  patterns: number;
  runs: number;
}

export interface Matches {
  query: Query;
  searched: number;
  /** Covers every match. */
  tallies: Tally[];
  /** The first `limit` and the first that record their steps, in order. Picked blind to outcome, they are a fair sample. */
  nearest: SimilarRun[];
}

/** Beside a close match a faint one is noise. An earlier attempt at the very task does not crowd out its relatives. */
const SHARE_OF_BEST = 0.4;
const CLOSE_MATCH = 0.5;
const SAME_TASK = 0.8;

const RECENCY_WEIGHT = 0.2;
const HALF_LIFE_MS = 30 * DAY_MS;
const OUTCOME_WEIGHTS: Record<RunOutcome, number> = {
  success: 1,
  partial: 0.97,
  failure: 0.97,
  error: 0.94,
  unknown: 0.9,
  cancelled: 0.9,
};

/** The runs and nested agent calls whose task, tags or files fit a task. */
export async function similarRuns(
  workspace: Workspace,
  task: string,
  limit: number,
  updateElsewhere?: UpdateElsewhere,
): Promise<Matches> {
  const index = await openRunIndex(workspace, updateElsewhere);
  try {
    return search(index, task, limit, workspace);
  } finally {
    index.close();
  }
}

function search(index: RunIndex, task: string, limit: number, { project, clock }: Workspace): Matches {
  const readers = index.parts.map((part) => new PartReader(part));
  const textCount = sum(index.parts.map((part) => part.meta.texts));
  const query = new Query(task, (term) =>
    inverseFrequency(sum(readers.map((reader) => reader.textsWith(term))), textCount),
  );
  const dropped = index.parts.map((_, place) => index.droppedFrom(place));
  const { min_relevance } = project.settings.learning;
  const found = readers.map((reader, place) => textsIn(reader, query, min_relevance, dropped[place] as Set<number>));
  let best = 0;
  for (const { relevances, placesOf } of found)
    relevances.forEach((value, hit) => {
      if (value > best && value < SAME_TASK && placesOf(hit).length > 0) best = value;
    });
  const cutOff = Math.max(min_relevance, SHARE_OF_BEST * Math.min(best, CLOSE_MATCH));
  const hits = found.map((texts) => hitsIn(texts, cutOff));

  const now = clock().getTime();
  const counts = new Map<number, number>();
  const candidates = hits
    .flatMap(({ reader, texts, places, relevances }) => {
      const { part } = reader;
      const [outcomes, patterns, times] = [part.read("outcomes"), part.read("patterns"), part.read("times")];
      const ranks = new Float64Array(places.length);
      for (let hit = 0; hit < places.length; hit++) {
        const place = places[hit] as number;
        const cell = ((outcomes[place] as number) << 16) | (patterns[place] as number);
        counts.set(cell, (counts.get(cell) ?? 0) + 1);
        const age = Math.max(0, now - (times[place] as number));
        ranks[hit] = (relevances[hit] as number) * (1 - RECENCY_WEIGHT + RECENCY_WEIGHT / (1 + age / HALF_LIFE_MS));
      }
      const hasSteps = part.read("hasSteps");
      const ranksWithSteps = ranks.map((rank, hit) => rank * (hasSteps[places[hit] as number] as number));
      return [...new Set([...highest(ranks, limit), ...highest(ranksWithSteps, limit >> 1)])].map((hit) => {
        const place = places[hit] as number;
        return {
          read: () => reader.run(place, texts[hit] as number),
          relevance: relevances[hit] as number,
          rank: ranks[hit] as number,
          hasSteps: hasSteps[place] === 1,
        };
      });
    })
    .sort((a, b) => b.rank - a.rank);
  // Hundreds of bare outcomes must not crowd out the few runs that tell what they did.
  const withSteps = candidates.filter(({ hasSteps }) => hasSteps).slice(0, limit >> 1);
  const nearest = [...new Set([...candidates.slice(0, limit), ...withSteps])]
    .map(({ read, relevance, rank }) => {
      const run = read();
      return { run, relevance, rank: rank * OUTCOME_WEIGHTS[run.outcome] };
    })
    .sort((a, b) => b.rank - a.rank || (a.run.run_key < b.run.run_key ? -1 : 1));
  return {
    query,
    searched: sum(index.parts.map(({ meta }, place) => meta.runs - (dropped[place]?.size ?? 0))),
    tallies: [...counts].map(([cell, runs]) => ({
      outcome: RUN_OUTCOMES[cell >> 16] as RunOutcome,
      patterns: cell & 0xffff,
      runs,
    })),
    nearest: nearest.map(({ run, relevance }) => ({ run, relevance })),
  };
}

/** The runs of one part that are relevant enough, in lists side by side: there can be too many for an object each. */
interface Hits {
  reader: PartReader;
  texts: number[];
  places: number[];
  relevances: number[];
}

interface FoundTexts extends Omit<Hits, "places"> {
  /** Of the runs that have the text at this place in the lists, and still count. */
  placesOf(hit: number): number[];
}

function textsIn(reader: PartReader, query: Query, least: number, isDropped: Set<number>): FoundTexts {
  const [{ texts, relevances }, runStarts] = [reader.search(query, least), reader.part.read("runStarts")];
  const placesOf = (hit: number): number[] => {
    const [text, places] = [texts[hit] as number, [] as number[]];
    for (let place = runStarts[text] as number; place < (runStarts[text + 1] as number); place++)
      if (!isDropped.has(place)) places.push(place);
    return places;
  };
  return { reader, texts, relevances, placesOf };
}

function hitsIn({ reader, texts, relevances, placesOf }: FoundTexts, cutOff: number): Hits {
  const hits: Hits = { reader, texts: [], places: [], relevances: [] };
  relevances.forEach((relevance, hit) => {
    if (relevance < cutOff) return;
    for (const place of placesOf(hit)) {
      hits.texts.push(texts[hit] as number);
      hits.places.push(place);
      hits.relevances.push(relevance);
    }
  });
  return hits;
}

/** The places of the highest values above 0. */
function highest(values: Float64Array, limit: number): number[] {
  const top = values.slice().sort().slice(-limit);
  const least = top[0] ?? 0;
  let ties = least > 0 ? top.lastIndexOf(least) + 1 : 0;
  const places: number[] = [];
  for (let place = 0; place < values.length; place++) {
    if ((values[place] as number) > least || (values[place] === least && ties-- > 0)) places.push(place);
  }
  return places;
}
