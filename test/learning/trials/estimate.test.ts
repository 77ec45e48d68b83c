import fc from "fast-check";
import { expect, test } from "vitest";
import { simulateWorlds } from "../../../bench/learning/trials/worlds.ts";
import { estimateEffect } from "../../../src/learning/trials/estimate.ts";
import { seededRandom } from "../../../src/statistics/random.ts";

const stratum = (given: [number, number], withheld: [number, number]) => ({
  given: { successes: given[0], runs: given[1] },
  withheld: { successes: withheld[0], runs: withheld[1] },
});

test("the effect is the difference of the two rates, and a clear one gets a verdict", () => {
  expect(estimateEffect([stratum([630, 900], [40, 100])], 0.1)).toMatchObject({
    verdict: "helps",
    effect: expect.closeTo(0.3),
    runs_needed: null,
  });
  expect(estimateEffect([stratum([360, 900], [70, 100])], 0.1).verdict).toBe("harms");
});

test("with one arm empty there is no effect, only a forecast, and with trials off not even that", () => {
  const open = estimateEffect([stratum([5, 10], [0, 0])], 0.1);
  expect(open).toMatchObject({ verdict: "unknown", effect: null, interval: null, assumed_effect: 0.2 });
  expect(open.runs_needed).toBeGreaterThan(500);
  expect(open.runs_needed).toBeLessThan(800);
  expect(estimateEffect([], 0).runs_needed).toBeNull();
});

test("once the interval is narrow around nothing, no more runs are asked for", () => {
  const settled = estimateEffect([stratum([45_000, 90_000], [5000, 10_000])], 0.1);
  expect(settled).toMatchObject({ verdict: "unknown", runs_needed: null });
});

test("a change of the rate while success also changes makes no effect", () => {
  const strata = [stratum([180, 900], [20, 100]), stratum([400, 500], [400, 500])];
  expect(estimateEffect(strata, 0.5)).toMatchObject({ verdict: "unknown", effect: expect.closeTo(0) });
});

test("the interval holds the estimate, and swapping the arms mirrors it", () => {
  const arm = fc.tuple(fc.nat(500), fc.nat(500)).map(([a, b]): [number, number] => [a, a + b + 1]);
  fc.assert(
    fc.property(arm, arm, (a, b) => {
      const { effect, interval } = estimateEffect([stratum(a, b)], 0.1);
      expect(interval[0]).toBeLessThanOrEqual(effect);
      expect(interval[1]).toBeGreaterThanOrEqual(effect);
      expect(estimateEffect([stratum(b, a)], 0.1).interval[1]).toBeCloseTo(-interval[0]);
    }),
    { seed: 1 },
  );
});

test.each([0.03, 0.5, 0.97])(
  "at a success rate of %f, a useless lesson rarely gets a verdict at any look",
  { tags: "slow" },
  (rate) => {
    const random = seededRandom(7);
    const isFooled = () => {
      const arms = stratum([0, 0], [0, 0]);
      return Array.from({ length: 1000 }).some(() => {
        const arm = random() < 0.1 ? arms.withheld : arms.given;
        arm.runs++;
        arm.successes += Number(random() < rate);
        return estimateEffect([arms], 0).verdict !== "unknown";
      });
    };
    expect(Array.from({ length: 200 }).filter(isFooled).length).toBeLessThanOrEqual(10);
  },
);

test("a lesson that goes mostly to hard tasks is found to help, where shown against not shown misses it", () => {
  const worlds = simulateWorlds({ effect: 0.2, withholdRate: 0.5, holdoutRate: 0.05, runs: 450 }, 200);
  expect(worlds.filter(({ verdict }) => verdict === "helps").length).toBeGreaterThanOrEqual(160);
  expect(worlds.filter(({ naiveVerdict }) => naiveVerdict === "helps").length).toBeLessThan(100);
});
