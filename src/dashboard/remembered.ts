import { digestOf } from "../model/ids.ts";
import { MINUTE_MS } from "../model/time.ts";
import type { Store } from "../store/store.ts";
import type { Endpoint } from "./endpoint.ts";

const MOST_KEPT = 8;

/**
 * For a query that reads the store alone: equal questions share one answer, also while it is being computed, until
 * the store or the settings change. A window such as `24h` moves, so no answer outlives its minute.
 */
export function remembered<Result>(query: Endpoint<Result>): Endpoint<Result> {
  const byStore = new WeakMap<Store, Map<string, Promise<Result>>>();
  return (workspace, input) => {
    const { store, project, clock } = workspace;
    const key = digestOf([input, store.version(), project.settings, Math.floor(clock().getTime() / MINUTE_MS)]);
    const answers = byStore.get(store) ?? new Map<string, Promise<Result>>();
    const answer = answers.get(key) ?? query(workspace, input);
    answer.catch(() => answers.delete(key));
    byStore.set(store, answers.set(key, answer));
    for (const oldest of [...answers.keys()].slice(0, -MOST_KEPT)) answers.delete(oldest);
    return answer;
  };
}
