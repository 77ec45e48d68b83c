// Groups error texts as Drain does: variables are masked, the first word picks a bucket, and a text joins the first
// template there that is alike. Unlike Drain it judges clause by clause, so a long shared prefix merges nothing.
import { stableId } from "../../model/ids.ts";
import { groupBy, sum } from "../../statistics/summaries.ts";
import { type ErrorKind, errorKind } from "../../text/error-kinds.ts";
import { CUT_OFF, signatureOf, VARIABLE } from "../../text/error-signature.ts";

export interface ErrorTemplate {
  id: string;
  /** The ids that its other wordings would have on their own. */
  aliases: string[];
  /** The common wording, with <*> for what varies. It is other people's text. */
  template: string;
  /** What it says in our own words, such as "a timeout", where we know any. */
  kind: ErrorKind | null;
}

interface Wording {
  tokens: string[];
  clauses: string[][];
  kind: ErrorKind | null;
  texts: string[];
  count: number;
}

const SHARE_ALIKE = 0.7;
const MOST_COMPARISONS = 100;
const MOST_ALIASES = 20;

/** The template of each text. The order of the texts does not matter. */
export function errorTemplates(texts: Iterable<string>): Map<string, ErrorTemplate> {
  const buckets = new Map<string, Wording[][]>();
  for (const wording of wordingsOf(texts)) {
    const key = wording.clauses.flat().find((word) => word !== VARIABLE) ?? "";
    const bucket = buckets.get(key) ?? [];
    buckets.set(key, bucket);
    const group = bucket.slice(0, MOST_COMPARISONS).find(([leader]) => leader && areAlike(leader, wording));
    if (group) group.push(wording);
    else bucket.push([wording]);
  }
  const templates = new Map<string, ErrorTemplate>();
  for (const group of [...buckets.values()].flat()) {
    const template = templateOf(group as [Wording, ...Wording[]]);
    for (const { texts } of group) for (const text of texts) templates.set(text, template);
  }
  return templates;
}

/** Whole wordings first, and the commonest of them first, since the first of a group is its leader. */
function wordingsOf(texts: Iterable<string>): Wording[] {
  const copies = groupBy(texts, (text) => text);
  const isCut = ({ tokens }: Wording): number => Number(tokens.at(-1) === CUT_OFF);
  return [...groupBy(copies.keys(), (text) => signatureOf(text).join(" ") || VARIABLE)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([signature, texts]) => ({
      tokens: signature.split(" "),
      clauses: signature.split(/(?<=[.:;!?]) /).map((clause) => clause.split(" ").map(bare)),
      kind: errorKind(signature),
      texts,
      count: sum(texts.map((text) => copies.get(text)?.length ?? 0)),
    }))
    .sort((a, b) => isCut(a) - isCut(b) || b.count - a.count);
}

function bare(token: string): string {
  return token.replace(/[.,:;!?]$/, "").toLowerCase();
}

function areAlike(leader: Wording, other: Wording): boolean {
  if (other.tokens.at(-1) === CUT_OFF && other.tokens.length > 1) {
    const head = [...other.tokens.slice(0, -1), VARIABLE];
    if (head.every((token, place) => bare(token) === bare(leader.tokens[place] ?? ""))) return true;
  }
  if (leader.kind !== other.kind) return false;
  const shared = Math.min(leader.clauses.length, other.clauses.length);
  // A bare "Command failed" must not gather all that begins with it.
  const saysMore = [leader, other].some(({ clauses }) =>
    clauses
      .slice(shared)
      .flat()
      .some((word) => word !== VARIABLE),
  );
  if (saysMore && shared < 2 && leader.kind === null) return false;
  return leader.clauses.slice(0, shared).every((clause, place) => areClausesAlike(clause, other.clauses[place] ?? []));
}

function areClausesAlike(a: string[], b: string[]): boolean {
  const onlyIn = (words: string[], others: string[]): string[] => words.filter((word) => !others.includes(word));
  const [left, right] = [onlyIn(a, b), onlyIn(b, a)];
  if ([...left, ...right].some((word) => /^(?:not|no|\d+|ts\d+|.+error|.+exception)$/.test(word))) return false;
  const differing = Math.max(left.length, right.length);
  const fillsVariable =
    a.length === b.length && a.every((word, place) => [word, VARIABLE].includes(b[place] ?? "") || word === VARIABLE);
  return (
    (fillsVariable && differing <= 1) || (differing <= 1 && 1 - differing / Math.max(a.length, b.length) >= SHARE_ALIKE)
  );
}

function templateOf([leader, ...others]: [Wording, ...Wording[]]): ErrorTemplate {
  const idOf = ({ clauses }: Wording): string => stableId("failure", clauses.flat().join(" "));
  const wordsOfOthers = others
    .filter(({ tokens }) => tokens.length === leader.tokens.length)
    .map(({ tokens }) => new Set(tokens.map(bare)));
  const tokens = leader.tokens.map((token) =>
    wordsOfOthers.every((words) => words.has(bare(token))) ? token : VARIABLE,
  );
  return {
    id: idOf(leader),
    aliases: others.slice(0, MOST_ALIASES).map(idOf),
    template: tokens.join(" "),
    kind: leader.kind,
  };
}
