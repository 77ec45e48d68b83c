import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ingest } from "../../src/intake/ingest.ts";
import { DAY_MS } from "../../src/model/time.ts";
import { exportSnapshot } from "../../src/store/snapshot.ts";
import { spanloop } from "../support/cli.ts";
import { agent, run, span, tool, workspaceWith } from "../support/facts.ts";
import { scratch, scratchWorkspace } from "../support/scratch.ts";

const contentOf = ({ store }) =>
  Promise.all(["spans", "agent_calls", "runs", "sequences"].map((view) => store.query(`from ${view} order by all`)));

test("a backup restores whole, from an export or from the store's folder, however often it is ingested", async () => {
  const original = await workspaceWith([
    agent("boss", { attributes: { big: "9007199254740993", nested: { a: [1.5] } } }),
    tool("a", { parent: "boss", at: DAY_MS }),
    span("timeless", { trace: "t2", start_ns: null, end_ns: null }),
    span("moved", { is_retracted: true }),
    run("r", {
      outcome: "failure",
      tools_used: ["a", "b"],
      tool_errors: [{ tool: "a", text: "no" }],
      extra: { own: 1 },
    }),
    run("r", { timestamp: "2026-01-02T03:04:05.000Z" }),
  ]);
  original.journal.append("decisions", [{ id: "p" }]);
  const backup = join(scratch(), "backup");
  expect(await exportSnapshot(original, backup)).toMatchObject({ tables: { spans: 3, "internal/records": 2 } });
  expect(readdirSync(join(backup, "spans"))).toEqual(["date=1970-01-01", "date=2026-03-01", "date=2026-03-02"]);

  const restored = scratchWorkspace();
  expect(await ingest(restored, [backup])).toMatchObject({ spans: { added: 3 }, runs: { added: 2 } });
  expect(await ingest(restored, [original.store.path])).toMatchObject({
    spans: { added: 0, updated: 0 },
    runs: { added: 0 },
  });
  await restored.store.append({ spans: [span("moved")] });
  expect(await contentOf(restored)).toEqual(await contentOf(original));
  expect(restored.journal.read("decisions")).toEqual(original.journal.read("decisions"));
  await expect(exportSnapshot(original, backup)).rejects.toThrow(/not an empty folder/);
});

test("two hosts that each saw half of a trace merge into one tree", { tags: "slow" }, async () => {
  const hosts = [await workspaceWith([agent("boss")]), await workspaceWith([agent("coder", { parent: "boss" })])];
  const merged = scratchWorkspace();
  await ingest(
    merged,
    hosts.map(({ store }) => store.path),
  );
  expect(await merged.store.query("select parent_agent, agent from spawns")).toEqual([
    { parent_agent: "boss", agent: "coder" },
  ]);
});

test("a snapshot taken during writes agrees with itself", { tags: "slow" }, async () => {
  const workspace = await workspaceWith([agent("first")]);
  let isExporting = true;
  const writing = (async () => {
    for (let n = 0; isExporting; n++)
      await workspace.store.append({ spans: [agent("a", { trace: `${n}` })], runs: [run(`${n}`)] });
  })();
  const { tables } = await exportSnapshot(workspace, join(scratch(), "out")).finally(() => {
    isExporting = false;
  });
  await writing;
  expect(tables).toMatchObject({
    traces: tables.spans,
    agent_calls: tables.spans,
    runs: tables.spans + tables["internal/records"],
  });
});

test("a view is exported as CSV whose cells cannot be formulas, or as JSONL", async () => {
  const { root } = (await workspaceWith([agent('=cmd|"x"')])).project;
  expect((await spanloop(root, ["export", "--view", "agent_stats", "stats.csv"])).code).toBe(0);
  expect(readFileSync(join(root, "stats.csv"), "utf8")).toMatch(/^agent,calls,.*\n"'=cmd\|""x""",1,/);
  expect(
    JSON.parse((await spanloop(root, ["export", "--view", "agent_stats", "--format", "jsonl"])).stdout),
  ).toMatchObject({ agent: '=cmd|"x"', calls: 1 });
  expect(await spanloop(root, ["export", "--view", "nope"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("agent_calls"),
  });
});

test("text that starts with a byte-order mark keeps it in a query and in a restore", { tags: "slow" }, async () => {
  const text = "\ufeffboom";
  const original = await workspaceWith([span(text, { status_message: text }), run(text, { tags: [text] })]);
  const restored = scratchWorkspace();
  await ingest(restored, [original.store.path]);
  expect(await restored.store.query("select span_id, status_message from spans")).toEqual([
    { span_id: text, status_message: text },
  ]);
  expect(await restored.store.query("select task, tags from internal.records")).toEqual([{ task: text, tags: [text] }]);
  const nested =
    "select {'a': [name]} as s, map {name: name} as m, array_value(name) as a, to_json(name) as j from spans";
  expect((await restored.store.select(nested, { maxRows: 1 })).rows).toEqual([
    [{ a: [text] }, { [text]: text }, [text], text],
  ]);
});
