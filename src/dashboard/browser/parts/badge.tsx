import type { JSX } from "preact";

export type Tone = "good" | "bad" | "warn" | "accent" | "neutral";

const WORDS: [Tone, string[]][] = [
  ["good", ["success", "allowed", "active", "approved", "helps", "falling"]],
  ["bad", ["failure", "error", "violation", "suspended", "harms", "rising", "alert"]],
  ["warn", ["partial", "refused", "cancelled", "pending", "question"]],
  ["accent", ["proposal", "lesson", "pinned"]],
];

/** One word has one colour on every page. */
export function toneOf(word: string): Tone {
  return WORDS.find(([, words]) => words.includes(word))?.[0] ?? "neutral";
}

export function Badge({ word, tone = toneOf(word) }: { word: string; tone?: Tone }): JSX.Element {
  return <span class={`badge ${tone}`}>{word.replaceAll("_", " ")}</span>;
}

/** Quieter than a badge, for a column in which every row has one. */
export function Outcome({ word }: { word: string }): JSX.Element {
  return <span class={`dot ${toneOf(word)}`}>{word}</span>;
}
