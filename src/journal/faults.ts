import type { Journal } from "./journal.ts";

/** Keeps a fault of background work for `doctor`. It never throws: the disk may be too full for the log as well. */
export function keepFault(journal: Journal, where: string, message: string): void {
  try {
    journal.log("faults", { where, message });
  } catch {
    // `doctor` finds a store that cannot be written for itself.
  }
}
