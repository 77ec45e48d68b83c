// Keeps spans that name no trace in the trace of their ancestors, whatever the order of arrival. Each writer looks
// again after its own write, so of racing writers the last one sees everything.
import { hasTrait } from "../model/source-traits.ts";
import type { Span } from "../model/span.ts";
import { inferTraces } from "../sources/span-yaml/infer-traces.ts";
import type { Store } from "../store/store.ts";

/** A chain of inferred spans shares a trace id, so this takes in every one whose place the ids can bear on. */
const MOVABLE = `trace_is_inferred and trace_id in (
  select trace_id from spans
  where trace_is_inferred and (span_id in (select unnest($ids)) or parent_span_id in (select unnest($ids))))`;

/** The same spans, each inferred one in the best trace that the batch and the store know. */
export async function placeInTraces(store: Store, spans: Span[]): Promise<Span[]> {
  const inferred = spans.filter((span) => span.trace_is_inferred && !span.is_retracted);
  if (inferred.length === 0) return spans;
  const fixed = spans.filter((span) => !span.trace_is_inferred || span.is_retracted);
  const placed = [...fixed.filter((span) => !span.is_retracted), ...(await relativesOf(store, inferred))];
  return [...fixed, ...inferTraces(inferred, placed)];
}

/** Moves the stored spans whose trace is better known since these were written. */
export async function reconcileTraces(store: Store, written: Span[]): Promise<void> {
  let changed = written.filter((span) => hasTrait(span, "infers_traces"));
  while (changed.length > 0) {
    const movable = await store.spans(MOVABLE, { ids: idsOf(changed) });
    if (movable.length === 0) return;
    const keys = new Set(movable.map(keyOf));
    const others = (await relativesOf(store, movable)).filter((span) => !keys.has(keyOf(span)));
    const moves = inferTraces(movable, others)
      .map((to, place) => ({ from: movable[place] as Span, to }))
      .filter(({ from, to }) => from.trace_id !== to.trace_id);
    // One step up in rank, or a span that returns to a trace would meet its own retraction there.
    changed = moves.map(({ to }) => ({ ...to, modified_ms: (to.modified_ms ?? 0) + 1 }));
    const retractions = moves.map(({ from }) => ({ ...from, is_retracted: true }));
    if (moves.length > 0) await store.append({ spans: [...changed, ...retractions] });
  }
}

function relativesOf(store: Store, spans: Span[]): Promise<Span[]> {
  return store.spans("span_id in (select unnest($ids))", { ids: idsOf(spans) });
}

function idsOf(spans: Span[]): string[] {
  return [...new Set(spans.flatMap(({ span_id, parent_span_id }) => [span_id, parent_span_id ?? span_id]))];
}

function keyOf({ trace_id, span_id }: Span): string {
  return JSON.stringify([trace_id, span_id]);
}
