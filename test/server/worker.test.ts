import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { UserError } from "../../src/model/errors.ts";
import { cadenceStates } from "../../src/oversight/cadences/turns.ts";
import { Worker } from "../../src/server/worker/worker.ts";
import { agent, run } from "../support/facts.ts";
import { otlpRequest, otlpSpan } from "../support/otlp.ts";
import { scratch, scratchWorkspace, writeFiles } from "../support/scratch.ts";
import { startServe } from "../support/serve.ts";

const PATIENTLY = { timeout: 60_000, interval: 50 };

/** The living workers that this process has started. */
const workersOf = (parent: number) =>
  execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => Number(fields[1]) === parent && fields.at(-1).endsWith("dist/worker.js"))
    .map(([pid]) => Number(pid));

const isAlive = (pid: number) =>
  execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" }).match(new RegExp(`^ *${pid} +[^Z ]`, "m")) !==
  null;

function workerFor(workspace) {
  const worker = new Worker(workspace);
  onTestFinished(() => worker.close());
  return worker;
}

test("serve answers senders while a query stands still, and outlives the process that ran it", {
  tags: "slow",
}, async () => {
  const cwd = scratch();
  const { address, child } = await startServe(cwd, ["--no-grpc"]);
  const get = (path: string) => fetch(`${address.http_url}${path}`);
  expect((await get("/healthz")).status).toBe(200);
  expect(workersOf(child.pid)).toEqual([]);
  await get("/api/state");
  const [worker] = workersOf(child.pid);

  process.kill(worker, "SIGSTOP");
  onTestFinished(() => void (isAlive(worker) && process.kill(worker, "SIGKILL")));
  const answered = vi.fn((response) => response);
  const overview = get("/api/overview").then(answered);
  const body = JSON.stringify(otlpRequest(otlpSpan(1)));
  const headers = { "content-type": "application/json" };
  expect((await fetch(`${address.http_url}/v1/traces`, { method: "POST", headers, body })).status).toBe(200);
  expect((await get("/healthz")).status).toBe(200);
  await vi.waitUntil(
    () =>
      existsSync(join(cwd, ".spanloop/cache")) &&
      readdirSync(join(cwd, ".spanloop/cache")).some((name) => name.endsWith(".index")),
    PATIENTLY,
  );
  expect(answered).not.toHaveBeenCalled();

  process.kill(worker, "SIGKILL");
  const failed = await overview;
  expect([failed.status, (await failed.json()).message]).toEqual([503, "The worker process ended with SIGKILL."]);
  expect(await (await get("/api/overview")).json()).toMatchObject({ total: { runs: 1 } });

  const workers = workersOf(child.pid);
  expect(workers).not.toEqual([]);
  child.kill("SIGKILL");
  await vi.waitUntil(() => !workers.some(isAlive), PATIENTLY);
});

test("a task has the settings that are in force and the workspace's time, whatever the files say", {
  tags: "slow",
}, async () => {
  const workspace = scratchWorkspace({}, { clock: () => new Date("2026-03-04T05:00:00Z"), db: "elsewhere" });
  await workspace.store.append({ spans: [agent("coder")], runs: [run("r1")] });
  const worker = workerFor(workspace);
  const tiers = async () => JSON.parse(await worker.run("query", "spawns", {}, false)).tiers;
  writeFiles(workspace.project.root, { "spanloop.yaml": "allowed_spawns: { scout: { can_spawn: [operational] } }" });
  expect(await tiers()).not.toContain("scout");
  workspace.reload();
  writeFiles(workspace.project.root, { "spanloop.yaml": "allowed_spawns: [" });
  expect(await tiers()).toContain("scout");

  expect(await worker.run("takeDueTurns")).toEqual({ nextAt: Date.parse("2026-03-04T06:00:00Z"), faults: [] });
  expect(cadenceStates(workspace).map(({ is_due }) => is_due)).toEqual([false, false, false]);
  await expect(worker.run("query", "tree", { id: "nothing" }, false)).rejects.toThrow(UserError);
});

test("an idle worker ends, the next task starts another, and a closed one starts none", async () => {
  const worker = workerFor(scratchWorkspace());
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  await worker.run("query", "review", {}, true);
  const [first] = workersOf(process.pid);
  vi.runOnlyPendingTimers();
  vi.useRealTimers();
  await vi.waitUntil(() => !isAlive(first), PATIENTLY);

  await worker.run("query", "review", {}, true);
  expect(workersOf(process.pid)).toHaveLength(1);
  await worker.close();
  await expect(worker.run("query", "review", {}, true)).rejects.toThrow("stopping");
  expect(workersOf(process.pid)).toEqual([]);
});
