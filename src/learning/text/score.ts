// The one way to score a text against another: both are vectors of terms, and only the weights differ by use.

/** Terms with their weights. */
export type TextVector = ReadonlyMap<string, number>;

/** How much a term counts: more for one that few texts have. */
export type Rarity = (term: string) => number;

export function inverseFrequency(textsWithTerm: number, texts: number): number {
  return 1 + Math.log((1 + texts) / (1 + textsWithTerm));
}

/** Scaled to length 1. `weightOf` is told where each term first stands, and how often it occurs. */
export function vectorOf(
  terms: readonly string[],
  weightOf: (term: string, first: number, count: number) => number,
): Map<string, number> {
  const seen = new Map<string, { first: number; count: number }>();
  terms.forEach((term, place) => {
    const known = seen.get(term);
    if (known) known.count++;
    else seen.set(term, { first: place, count: 1 });
  });
  const weights = new Map<string, number>();
  let squares = 0;
  for (const [term, { first, count }] of seen) {
    const weight = weightOf(term, first, count);
    weights.set(term, weight);
    squares += weight * weight;
  }
  for (const [term, weight] of weights) weights.set(term, weight / Math.sqrt(squares));
  return weights;
}

export function cosine(a: TextVector, b: TextVector): number {
  let product = 0;
  for (const [term, weight] of a) product += weight * (b.get(term) ?? 0);
  return product;
}

/** The share of a text whose terms another has too, from 0 to 1. Unlike a cosine, it asks nothing of the other's length. */
export function coverage(text: TextVector, by: TextVector): number {
  let share = 0;
  for (const [term, weight] of text) if (by.has(term)) share += weight * weight;
  // Rounded, so that two terms of four are exactly one half.
  return Math.round(share * 1e12) / 1e12;
}

/** How far each of two texts covers the other, from 0 to 1. */
export function likeness(a: TextVector, b: TextVector): number {
  return (coverage(a, b) + coverage(b, a)) / 2;
}
