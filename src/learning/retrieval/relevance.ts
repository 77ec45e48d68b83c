// Relevance is a cosine in SMART's lnc.ltc scheme: rarity weighs on the query's side alone, so a stored run's weights
// never depend on other runs, and new runs can be indexed by themselves.
import type { Run } from "../../model/run.ts";
import { isGeneric } from "../text/generic.ts";
import { cosine, coverage, type Rarity, type TextVector, vectorOf } from "../text/score.ts";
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
const FILE_COVERAGE = 1e-4;
/** A query of nothing but generic words must be nearly a run's whole task. */
const GENERIC_RELEVANCE = 0.7;

export type Searchable = Pick<Run, "task" | "tags" | "files_touched">;

function textWeights(text: string, rarity: Rarity = () => 1): Map<string, number> {
  return vectorOf(termsOf(text.slice(0, MOST_CHARACTERS)), (term, first, count) => {
    const lead = 1 + (LEAD_WEIGHT * LEAD_TERMS) / (LEAD_TERMS + first);
    return (1 + Math.log(count)) * lead * (isGeneric(term) ? GENERIC_WEIGHT : 1) * rarity(term);
  });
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

export class Query {
  readonly vector: TextVector;
  /** The terms that tell what it is about. A generic word is none, and a file's name makes a match but covers next to nothing. */
  readonly subject: TextVector;

  constructor(task: string, rarity: Rarity) {
    const words = [...textWeights(task, rarity)];
    const files =
      task
        .slice(0, MOST_CHARACTERS)
        .match(/(?<![\w.-])[\w-]+(?:\.[a-z]\w*)+/gi)
        ?.map(fileTerm) ?? [];
    // A file name that most runs touch, such as index.ts, tells little.
    const weightOf = (term: string): number => (0.5 * rarity(term)) / rarity("");
    this.vector = new Map([...words, ...files.map((term) => [term, weightOf(term)] as const)]);
    const telling = words.filter(([term]) => !isGeneric(term));
    this.subject = new Map([...telling, ...files.map((term) => [term, FILE_COVERAGE] as const)]);
  }

  /** From 0 to 1, given a text's `cosine` with the vector and its `coverage` of the subject. */
  relevance(product: number, covered: number): number {
    if (this.subject.size === 0) return product >= GENERIC_RELEVANCE ? Math.min(1, product) : 0;
    return covered === 0 ? 0 : Math.min(1, Math.max(product, COVERED_RELEVANCE * covered * covered));
  }

  relevanceOf(text: Searchable): number {
    const weights = weightsOf(text);
    return this.relevance(cosine(this.vector, weights), coverage(this.subject, weights));
  }
}
