// Relevance is a cosine in SMART's lnc.ltc scheme: rarity weighs on the query's side alone, so a stored run's weights
// never depend on other runs, and new runs can be indexed by themselves.
import type { Run } from "../../model/run.ts";
import { isGeneric } from "../text/generic.ts";
import type { Rarity } from "../text/similarity.ts";
import { termsOf } from "../text/terms.ts";

const GENERIC_WEIGHT = 0.3;

/** A task names its subject first, so its opening words count up to three times as much as its last. */
const LEAD_WEIGHT = 2;
const LEAD_TERMS = 10;
const MOST_CHARACTERS = 4000;

const TAG_WEIGHT = 0.5;
const FILE_WEIGHT = 0.6;
const FILE_WORD_WEIGHT = 0.15;
const MOST_FILES = 50;

/** A run that holds every word of a short query is relevant, however long its own text is. */
const COVERED_RELEVANCE = 0.2;
/** A query of nothing but generic words must be nearly a run's whole task. */
const GENERIC_RELEVANCE = 0.7;

export type Searchable = Pick<Run, "task" | "tags" | "files_touched">;

function textWeights(text: string, rarity: Rarity = () => 1): Map<string, number> {
  const seen = new Map<string, { first: number; count: number }>();
  termsOf(text.slice(0, MOST_CHARACTERS)).forEach((term, place) => {
    const known = seen.get(term);
    if (known) known.count++;
    else seen.set(term, { first: place, count: 1 });
  });
  const weights = new Map<string, number>();
  let squares = 0;
  for (const [term, { first, count }] of seen) {
    const lead = 1 + (LEAD_WEIGHT * LEAD_TERMS) / (LEAD_TERMS + first);
    const weight = (1 + Math.log(count)) * lead * (isGeneric(term) ? GENERIC_WEIGHT : 1) * rarity(term);
    weights.set(term, weight);
    squares += weight * weight;
  }
  for (const [term, weight] of weights) weights.set(term, weight / Math.sqrt(squares));
  return weights;
}

function fileTerm(path: string): string {
  return `file:${path.toLowerCase().split(/[\\/]/).at(-1)}`;
}

/** The terms by which a run is found. Tags and files add to the task's words and take no weight from them. */
export function weightsOf({ task, tags, files_touched }: Searchable): Map<string, number> {
  const weights = textWeights(task ?? "");
  const raise = (term: string, weight: number): unknown => weights.set(term, Math.max(weights.get(term) ?? 0, weight));
  for (const tag of tags) {
    // In `repo:acme/shop` the key is the same for every run.
    const terms = new Set(termsOf(tag.replace(/^\w+:(?=.)/, "")));
    for (const term of terms) raise(term, TAG_WEIGHT / Math.sqrt(terms.size));
  }
  for (const path of files_touched.slice(0, MOST_FILES)) {
    raise(fileTerm(path), FILE_WEIGHT);
    for (const term of termsOf(path.replace(/\.\w+$/, ""))) raise(term, FILE_WORD_WEIGHT);
  }
  return weights;
}

/** A text that covers less of a query reaches this relevance by its product or not at all. */
export function leastCoveredFor(relevance: number): number {
  return Math.sqrt(relevance / COVERED_RELEVANCE) * (1 - 1e-9);
}

export interface QueryTerm {
  term: string;
  weight: number;
  /** Its part in telling what the query is about. The parts add up to 1 at most, and a generic word has none. */
  share: number;
}

export class Query {
  readonly terms: QueryTerm[];
  private readonly isGeneric: boolean;

  constructor(task: string, rarity: Rarity) {
    const words = [...textWeights(task, rarity)].map(([term, weight]) => ({
      term,
      weight,
      share: isGeneric(term) ? 0 : weight * weight,
    }));
    const files = new Set(
      task
        .slice(0, MOST_CHARACTERS)
        .match(/(?<![\w.-])[\w-]+(?:\.[a-z]\w*)+/gi)
        ?.map(fileTerm),
    );
    // A file name that most runs touch, such as index.ts, tells little.
    const weightOf = (term: string): number => (0.5 * rarity(term)) / rarity("");
    this.terms = [...words, ...[...files].map((term) => ({ term, weight: weightOf(term), share: Number.MIN_VALUE }))];
    this.isGeneric = this.terms.every(({ share }) => share === 0);
  }

  /** From 0 to 1, given the sums of weight × weight and of `share` over the terms that a text has. */
  relevance(product: number, covered: number): number {
    if (this.isGeneric) return product >= GENERIC_RELEVANCE ? Math.min(1, product) : 0;
    return covered === 0 ? 0 : Math.min(1, Math.max(product, COVERED_RELEVANCE * covered * covered));
  }

  relevanceOf(text: Searchable): number {
    const weights = weightsOf(text);
    let [product, covered] = [0, 0];
    for (const { term, weight, share } of this.terms) {
      product += weight * (weights.get(term) ?? 0);
      if (weights.has(term)) covered += share;
    }
    return this.relevance(product, covered);
  }
}
