import { spawnSync } from "node:child_process";
import { quantile } from "../../../src/statistics/summaries.ts";
import { ownCommand } from "../../../src/system/package.ts";

/** With this set, Node reads the certificates at every start, which would hide our share of the time. */
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

export const median = (values: number[]): number => quantile(values, 0.5) ?? Number.NaN;

/** The median, and in brackets the lowest and the highest. */
export function spread(values: number[], format: (value: number) => string): string {
  const range = values.length > 1 ? ` (${format(Math.min(...values))} to ${format(Math.max(...values))})` : "";
  return format(median(values)) + range;
}

const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 0)}x`;

/** Of measurements that were taken in turns, so that a busy moment hits both sides. */
export const ratios = (tops: number[], bottoms: number[]): string =>
  spread(
    tops.map((top, turn) => top / (bottoms[turn] as number)),
    times,
  );

/** Runs the built command, and gives its output and the milliseconds that the whole process took. */
export function spanloop(cwd: string, ...args: string[]): { ms: number; stdout: string } {
  const [node = "", ...command] = ownCommand();
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(node, [...command, ...args], {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status !== 0 && status !== 2) throw new Error(`spanloop ${args.join(" ")}: ${stderr}`);
  return { ms: performance.now() - start, stdout };
}

/** Times each piece of work once to warm up, and then in turns. */
export function inTurns<Name extends string>(
  work: Record<Name, () => { ms: number }>,
  turns = 7,
): Record<Name, number[]> {
  const entries = Object.entries<() => { ms: number }>(work);
  const rounds = Array.from({ length: turns + 1 }, () => entries.map(([, run]) => run().ms)).slice(1);
  return Object.fromEntries(entries.map(([name], place) => [name, rounds.map((round) => round[place])])) as Record<
    Name,
    number[]
  >;
}
