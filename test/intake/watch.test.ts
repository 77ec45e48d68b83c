import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type WatchOptions, watch } from "../../src/intake/watch.ts";
import type { Workspace } from "../../src/store/workspace.ts";
import { scratchWorkspace, writeFiles } from "../support/scratch.ts";

const spanFile = (id: string, rest = "") => `trace_id: t\nname: coder\nspan_id: ${id}\n${rest}`;
const PATIENCE = { timeout: 30_000, interval: 100 };

async function stored({ store }: Workspace) {
  const rows = await store.query<{ row: string }>("select span_id || ' ' || status as row from spans order by 1");
  return rows.map(({ row }) => row);
}

async function watching(workspace: Workspace, options?: WatchOptions) {
  const watcher = await watch(workspace, ["spans"], options);
  onTestFinished(() => watcher.close());
  return watcher;
}

test("it catches up, follows a span from pending to runs, and keeps it when the files are gone", async () => {
  const workspace = scratchWorkspace({ "spans/pending/a.yaml": spanFile("a") });
  const watcher = await watching(workspace);
  await expect.poll(() => stored(workspace), PATIENCE).toEqual(["a unset"]);
  writeFiles(workspace.project.root, { "spans/runs/deep/a.yaml": spanFile("a", "status: OK\n") });
  rmSync(join(workspace.project.root, "spans/pending"), { recursive: true });
  await expect.poll(() => stored(workspace), PATIENCE).toEqual(["a ok"]);
  rmSync(join(workspace.project.root, "spans"), { recursive: true });
  await watcher.close();
  expect(await stored(workspace)).toEqual(["a ok"]);
});

test("half of a file makes no span, though it is valid YAML", async () => {
  const whole = spanFile("abcdef");
  const workspace = scratchWorkspace({ "spans/span.yaml": whole.slice(0, -4) });
  const watcher = await watching(workspace);
  appendFileSync(join(workspace.project.root, "spans/span.yaml"), whole.slice(-4));
  await watcher.close();
  expect(await stored(workspace)).toEqual(["abcdef unset"]);
});

test("the folder may appear later, and a bad file is reported once", { tags: "slow" }, async () => {
  const workspace = scratchWorkspace();
  const causes: string[] = [];
  const watcher = await watching(workspace, {
    onResult: ({ refusals }) => causes.push(...refusals.map(({ cause }) => cause)),
  });
  writeFiles(workspace.project.root, { "spans/bad.yaml": "span_id: b\n", "spans/good.yaml": spanFile("g") });
  await expect.poll(() => stored(workspace), PATIENCE).toEqual(["g unset"]);
  await watcher.close();
  expect(causes).toEqual(["operation_name is missing"]);
});
