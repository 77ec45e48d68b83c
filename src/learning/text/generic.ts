import { GENERIC_TERMS } from "./generic-terms.ts";

const GENERIC = new Set(GENERIC_TERMS);

/** Whether any task may hold this term. Such terms help to order runs, and make no match on their own. */
export function isGeneric(term: string): boolean {
  // A pair of characters with hiragana, 的 or 了 in it holds a particle or an ending.
  return GENERIC.has(term) || /[\u3041-\u3096的了]/.test(term);
}
