import { readFileSync } from "node:fs";
import { sum } from "../../../src/statistics/summaries.ts";

const SAMPLE_MS = 50;

/** Empty for a process that has ended, and on any system but Linux. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

const bytesOf = (pid: number, field: string): number =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(procFile(pid, "status"))?.[1] ?? 0) * 1024;

/**
 * Follows the resident memory of a process and its children together, and gives a function that stops and says the
 * peak. Pages that they share, such as Node's own code, count once.
 */
export function watchMemory(pid: number): () => number {
  let peak = 0;
  const sample = (): void => {
    const children = procFile(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);
    const together = bytesOf(pid, "VmRSS") + sum(children.map((child) => bytesOf(child, "RssAnon")));
    peak = Math.max(peak, together, bytesOf(pid, "VmHWM"));
  };
  const timer = setInterval(sample, SAMPLE_MS).unref();
  return () => {
    clearInterval(timer);
    sample();
    return peak || Number.NaN;
  };
}
