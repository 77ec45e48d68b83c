import { expect, test, vi } from "vitest";
import { remembered } from "../../src/dashboard/remembered.ts";
import { run } from "../support/facts.ts";
import { scratchWorkspace } from "../support/scratch.ts";

test("equal questions are computed once, until the store or the minute changes; a fault is not kept", async () => {
  let now = 0;
  const workspace = scratchWorkspace({}, { clock: () => new Date(now) });
  let computed = 0;
  const query = remembered(vi.fn(async () => ++computed).mockRejectedValueOnce(new Error("passing")));
  const ask = (since = "1h") => query(workspace, { since });
  await expect(ask()).rejects.toThrow("passing");
  expect(await Promise.all([ask(), ask(), ask("7d")])).toEqual([1, 1, 2]);
  expect(await ask()).toBe(1);
  await workspace.store.append({ runs: [run("r1")] });
  expect(await ask()).toBe(3);
  now += 60_000;
  expect(await ask()).toBe(4);
});
