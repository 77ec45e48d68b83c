import type { Refusal } from "./errors.ts";
import type { RunRecord } from "./run.ts";
import type { Score } from "./score.ts";
import type { Span } from "./span.ts";

/** What the store takes. */
export interface Facts {
  spans?: Span[];
  runs?: RunRecord[];
  scores?: Score[];
}

/** What a source makes of one piece of its input. */
export interface Reading extends Facts {
  refusals?: Refusal[];
}
