import { expect, test, vi } from "vitest";
import { catchUp } from "../../src/server/catch-up.ts";
import { span } from "../support/facts.ts";
import { scratchWorkspace } from "../support/scratch.ts";

test("a large backlog is left alone while it grows, and compacted once it stands still", async () => {
  const { store } = scratchWorkspace();
  const write = (place: number) => store.append({ spans: [span("step", { trace: `t${place}` })] });
  for (let place = 0; place < 20; place++) await write(place);
  const version = vi.spyOn(store, "version").mockReturnValueOnce("before another write");
  await catchUp(store);
  expect(store.hasBacklog("noticeable")).toBe(true);
  version.mockRestore();
  await catchUp(store);
  expect(store.hasBacklog("any")).toBe(false);
});
