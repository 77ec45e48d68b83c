import { expect, test, vi } from "vitest";
import { compactForReader } from "../../src/server/compact-for-reader.ts";
import { span } from "../support/facts.ts";
import { scratchWorkspace } from "../support/scratch.ts";

test("a large backlog is left alone while it grows, and compacted once it stands still", async () => {
  const { store } = scratchWorkspace();
  const write = (place: number) => store.append({ spans: [span("step", { trace: `t${place}` })] });
  for (let place = 0; place < 20; place++) await write(place);
  const version = vi.spyOn(store, "version").mockReturnValueOnce("before another write");
  await compactForReader(store);
  expect(store.hasBacklog("noticeable")).toBe(true);
  version.mockRestore();
  await compactForReader(store);
  expect(store.hasBacklog("any")).toBe(false);
});
