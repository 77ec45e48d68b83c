import type { Clock } from "../model/time.ts";
import { packageVersion } from "../system/package.ts";

/** The `_meta` of an output: when it was made, and by which version of spanloop. */
export interface Stamp {
  time: string;
  version: string;
}

export function stamp(clock: Clock): Stamp {
  return { time: clock().toISOString(), version: packageVersion() };
}
