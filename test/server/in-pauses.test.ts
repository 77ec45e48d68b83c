import { expect, test } from "vitest";
import { inPauses } from "../../src/server/in-pauses.ts";

/** The times at which the work starts, when it is looked at four times a second for two minutes. */
async function turns(isWriteAt: (ms: number) => boolean, workMs = 100) {
  let [now, writes, done] = [0, 0, 0];
  const starts: number[] = [];
  const work = async () => {
    starts.push(now);
    done = writes;
    now += workMs;
  };
  const step = inPauses({ version: () => `${writes}` }, { isDue: () => done < writes, work }, () => now);
  for (let tick = 0; tick < 120_000; tick += 250) {
    if (isWriteAt(tick)) writes++;
    if (tick < now) continue;
    now = tick;
    await step();
  }
  return starts;
}

test("a pause is used at once, and a flood has none", async () => {
  expect(await turns((ms) => [1000, 2000, 60_000].includes(ms))).toEqual([1250, 2250, 60_250]);
  expect(await turns((ms) => ms <= 50_000)).toEqual([50_250]);
});

test("under one write a second, turns are seconds apart and take about a tenth of the time", async () => {
  const everySecond = (ms: number) => ms % 1000 === 0;
  expect((await turns(everySecond)).length).toBeLessThanOrEqual(120 / 5 + 3);
  const slow = await turns(everySecond, 2000);
  expect(slow.length).toBeGreaterThan(4);
  expect(slow.length * 2000).toBeLessThan(120_000 * 0.12);
});

test("a long pause has its turn, however long the turn before it took", async () => {
  expect(await turns((ms) => [1000, 20_000].includes(ms), 10_000)).toEqual([1250, 28_000]);
});
