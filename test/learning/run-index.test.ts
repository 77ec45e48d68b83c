import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { catchUp } from "../../src/action/catch-up.ts";
import { learn } from "../../src/action/learn.ts";
import { setOutcome } from "../../src/learning/list-runs.ts";
import { query } from "../../src/learning/query/query.ts";
import { PartReader } from "../../src/learning/retrieval/part-reader.ts";
import { openRunIndex } from "../../src/learning/retrieval/run-index.ts";
import { runsAndCalls } from "../../src/learning/runs.ts";
import { status } from "../../src/learning/status.ts";
import type { Facts } from "../../src/model/facts.ts";
import type { Workspace } from "../../src/store/workspace.ts";
import { agent, run, tool, workspaceWith } from "../support/facts.ts";
import { failed, times } from "./support.ts";

const records = (count: number, prefix = "r") => times(count, (n) => run(`${prefix}${n}`, { task: `Tune shard ${n}` }));
const ofSession = (name: string, trace: string, source: string, at = 0) =>
  agent(name, { trace, source, at, attributes: { "session.id": "s1" } });

async function indexed(workspace: Workspace) {
  const index = await openRunIndex(workspace);
  const runs = index.parts.flatMap((part, number) => {
    const [reader, dropped] = [new PartReader(part), index.droppedFrom(number)];
    const starts = part.read("runStarts");
    const textOf = (place: number) => starts.findLastIndex((start) => start <= place);
    return times(part.meta.runs, (place) => (dropped.has(place) ? [] : reader.run(place, textOf(place)))).flat();
  });
  index.close();
  return runs.sort((a, b) => (a.run_key < b.run_key ? -1 : 1));
}

const stored = (workspace: Workspace) => runsAndCalls(workspace);

test("after each kind of change the index holds what the store does, and its first part is left alone", {
  tags: "slow",
}, async () => {
  const workspace = await workspaceWith([
    ...records(150),
    ...["late", "claimed", "graded"].map((trace) => agent("lead", { trace })),
    agent("orphan", { trace: "adopted", parent: "root" }),
    ofSession("main", "prompt-1", "braintrust", 100),
    agent("helper", { trace: "prompt-1", parent: "main", source: "braintrust", at: 101 }),
  ]);
  await catchUp(workspace);
  const firstPart = () => statSync(join(workspace.store.path, "cache", "runs-0.index")).ino;
  const before = firstPart();
  const write = (facts: Facts) => () => workspace.store.append(facts);
  const changes = {
    "a late span": write({ spans: [tool("edit", { trace: "late", parent: "lead" })] }),
    "a late parent": write({ spans: [agent("root", { trace: "adopted" })] }),
    "an earlier attempt": write({ runs: [failed("r0", "Drain", { timestamp: "2020-01-01T00:00:00Z" })] }),
    "an odd id": write({ runs: [run("it's\0odd")] }),
    "a record of a trace": write({ runs: [run("claim", { trace_id: "claimed" })] }),
    "a grade": () => setOutcome(workspace, "graded", "failure"),
    "an earlier prompt of a session": write({ spans: [ofSession("main", "prompt-0", "braintrust")] }),
    "the session's transcript": write({ spans: [ofSession("main", "transcript", "claude-code")] }),
  };
  for (const [name, change] of Object.entries(changes)) {
    const earlier = await stored(workspace);
    await change();
    const now = await indexed(workspace);
    expect(now, name).toEqual(await stored(workspace));
    expect(now, name).not.toEqual(earlier);
  }
  expect(firstPart()).toBe(before);
});

test("the parts stay few however many writes come", { tags: "slow" }, async () => {
  const workspace = await workspaceWith(records(400));
  const counts: number[] = [];
  for (let write = 0; write < 8; write++) {
    await workspace.store.append({ runs: records(35, `w${write}-`) });
    await catchUp(workspace);
    counts.push(readdirSync(join(workspace.store.path, "cache")).filter((name) => name.endsWith(".index")).length);
  }
  expect(Math.max(...counts)).toBe(2);
  expect(await indexed(workspace)).toEqual(await stored(workspace));
});

test("a caller that will not wait gets the index as it is, and is told that it is behind", async () => {
  const workspace = await workspaceWith(records(2));
  const updateElsewhere = vi.fn(async () => {});
  const total = async () => (await query(workspace, "shard", { updateElsewhere })).total_runs;
  expect(await total()).toBe(2);
  await workspace.store.append({ runs: records(1, "new") });
  expect(await total()).toBe(2);
  await catchUp(workspace);
  expect(await total()).toBe(3);
  expect(updateElsewhere).toHaveBeenCalledOnce();
});

test("after a writer has caught up, query, status and learn need no SQL, and learn still tells of the change", {
  tags: "slow",
}, async () => {
  const workspace = await workspaceWith(records(2));
  await learn(workspace);
  await workspace.store.append({ spans: [agent("coder")] });
  await catchUp(workspace);
  const sql = vi.spyOn(workspace.store, "query");
  expect((await query(workspace, "shard")).total_runs).toBe(3);
  expect((await status(workspace)).total_runs).toBe(3);
  expect((await learn(workspace)).metrics).toMatchObject({ agent_calls: 1, is_changed: true });
  expect((await learn(workspace)).metrics.is_changed).toBe(false);
  expect(sql).not.toHaveBeenCalled();
});
