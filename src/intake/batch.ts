import type { Facts } from "../model/facts.ts";
import type { RunRecord } from "../model/run.ts";
import type { Score } from "../model/score.ts";
import { hasTrait } from "../model/source-traits.ts";
import type { Span } from "../model/span.ts";
import type { Store, Tally } from "../store/store.ts";
import { reconcileForks } from "./forks.ts";
import { placeInTraces, reconcileTraces } from "./trace-ids.ts";

const MAX_FACTS = 10_000;
const MAX_INPUT_BYTES = 8_000_000;

/** Gathers facts and stores them in bounded batches, with a tally of them all. */
export class Batch {
  readonly spanTally: Tally = { added: 0, updated: 0, known: 0 };
  readonly runTally: Tally = { added: 0, updated: 0, known: 0 };
  private spans: Span[] = [];
  private runs: RunRecord[] = [];
  private scores: Score[] = [];
  private inputBytes = 0;
  private readonly sessions = new Set<string>();

  constructor(private readonly store: Store) {}

  async add({ spans = [], runs = [], scores = [] }: Facts, inputBytes = 0): Promise<void> {
    for (const span of spans) this.spans.push(span);
    for (const run of runs) this.runs.push(run);
    for (const score of scores) this.scores.push(score);
    this.inputBytes += inputBytes;
    if (this.spans.length + this.runs.length >= MAX_FACTS || this.inputBytes >= MAX_INPUT_BYTES) await this.flush();
  }

  async finish(): Promise<void> {
    await this.flush();
    await reconcileForks(this.store, [...this.sessions]);
  }

  private async flush(): Promise<void> {
    const [spans, runs, scores] = [this.spans.splice(0), this.runs.splice(0), this.scores.splice(0)];
    this.inputBytes = 0;
    if (spans.length + runs.length + scores.length === 0) return;
    const tallies = await this.store.add({ spans: await placeInTraces(this.store, spans), runs, scores });
    await reconcileTraces(this.store, spans);
    for (const span of spans) if (hasTrait(span, "forks")) this.sessions.add(span.trace_id);
    for (const key of ["added", "updated", "known"] as const) {
      this.spanTally[key] += tallies.spans[key];
      this.runTally[key] += tallies.runs[key];
    }
  }
}
