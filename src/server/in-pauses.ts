import type { Store } from "../store/store.ts";

interface PauseWork {
  isDue(version: string): boolean;
  work(version: string): Promise<unknown>;
}

/** A turn costs ten times as long as it took, within these bounds, so under a trickle it takes a tenth of the time. */
const COST = { factor: 10, leastMs: 5000, mostMs: 60_000 };
/** The cost that may be unpaid when a turn starts, so that the first few pauses after a calm all have one. */
const CREDIT_MS = 12_000;
/** A pause this long is no part of a trickle, so it has its turn whatever is unpaid. */
const LONG_PAUSE_MS = 8000;

/** A step that does the work when the store has not changed since the step before, unless it was done too often lately. */
export function inPauses(
  store: Pick<Store, "version">,
  { isDue, work }: PauseWork,
  now = (): number => performance.now(),
): () => Promise<void> {
  let seen: string | undefined;
  let [quietSince, paidAt] = [0, 0];
  return async () => {
    const [before, start] = [seen, now()];
    seen = store.version();
    if (seen !== before) quietSince = start;
    const isAffordable = paidAt - start <= CREDIT_MS || start - quietSince >= LONG_PAUSE_MS;
    if (seen !== before || !isAffordable || !isDue(seen)) return;
    await work(seen).finally(() => {
      quietSince = now();
      const cost = Math.max(COST.leastMs, (quietSince - start) * COST.factor);
      paidAt = Math.min(Math.max(paidAt, start) + cost, start + COST.mostMs);
    });
  };
}
