import { expect, onTestFinished, test, vi } from "vitest";
import { Pace } from "../../src/dashboard/pace.ts";
import { scratchReceiver } from "../support/serve.ts";

test("a page rests ten times the CPU time of its answers, and at most two minutes", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const restedAfter = async (costs: number[], ms: number) => {
    const pace = new Pace();
    for (const cost of costs)
      await pace.count(Promise.resolve(new Response("", { headers: { "server-timing": `cpu;dur=${cost}` } })));
    vi.advanceTimersByTime(ms);
    return pace.isRested();
  };
  expect([await restedAfter([100, 400], 4999), await restedAfter([100, 400], 5000)]).toEqual([false, true]);
  expect(await restedAfter([60_000], 120_000)).toBe(true);
});

test("an answer states its CPU time", async () => {
  const { headers } = await fetch(`${(await scratchReceiver()).httpUrl}/api/overview`);
  expect(headers.get("server-timing")).toMatch(/^cpu;dur=[1-9]\d*$/);
});
