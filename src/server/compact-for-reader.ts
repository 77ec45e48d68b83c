import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "../store/store.ts";

const WATCH_MS = 250;

/**
 * Compacts what waits, so that whoever sends spans and then asks sees them all. During a flood the senders come first,
 * and it leaves the store to compact as it goes.
 */
export async function compactForReader(store: Store): Promise<void> {
  if (store.hasBacklog("any") && !(await isFlooded(store))) await store.compact();
}

async function isFlooded(store: Store): Promise<boolean> {
  if (!store.hasBacklog("noticeable")) return false;
  const before = store.version();
  await sleep(WATCH_MS);
  // At "full" the senders are held back, so nothing is written.
  return store.version() !== before || store.hasBacklog("full");
}
