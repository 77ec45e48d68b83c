import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ingest } from "../../src/intake/ingest.ts";
import { importLoopDb, takeInNewFiles } from "../../src/intake/new-files.ts";
import { spanloop } from "../support/cli.ts";
import { loopDb } from "../support/loop-db.ts";
import { jsonl, record } from "../support/read.ts";
import { scratch, scratchWorkspace, writeFiles } from "../support/scratch.ts";

const QUEUE = "observability/agent-trace/events/queue.jsonl";
const event = (type: string, span_id: string, payload = {}) =>
  jsonl({
    timestamp: "2026-03-01T10:00:00Z",
    event_type: `agent:${type}`,
    span_id,
    payload: { trace_id: "t", operation: "coder", ...payload },
  });

test("a folder is read at any depth, but not its store, .git, node_modules or files of no known format", async () => {
  const workspace = scratchWorkspace({
    "a/b/runs.txt": jsonl(record("a")),
    "a/span.yaml": "span_id: s\nname: coder\n",
    "a/schema.yaml": "identifiers:\n  span_id:\n    type: string\n",
    "a/write-span.sh": "cat <<END\nspan_id: $ID\nEND\n",
    "a/README.md": `# Example\n\n${jsonl(record("example"))}`,
    "a/report.json": JSON.stringify({ query: "login", relevant_runs: [record("quoted")] }),
    ".git/runs.jsonl": jsonl(record("git")),
    "node_modules/x/runs.jsonl": jsonl(record("module")),
  });
  symlinkSync(workspace.project.root, join(workspace.project.root, "a", "circle"));
  expect(await ingest(workspace, ["."])).toMatchObject({ spans: { added: 1 }, runs: { added: 1 }, refused: 0 });
  expect(await ingest(workspace, ["."])).toMatchObject({
    files: 2,
    spans: { added: 0, known: 1 },
    runs: { added: 0, known: 1 },
    skipped_files: ["a/README.md", "a/report.json", "a/schema.yaml", "a/write-span.sh"],
  });
});

test("a named file that is missing or of no known format is refused, and no store is made for nothing", async () => {
  const workspace = scratchWorkspace({ "notes.txt": "hello", "empty.json": "[]" });
  const { refusals, notes } = await ingest(workspace, ["gone.json", "notes.txt", "empty.json"]);
  expect(refusals).toMatchObject([
    { file: "gone.json", cause: "no such file or folder" },
    { file: "notes.txt", cause: expect.stringContaining("format is not known") },
  ]);
  expect(notes).toMatchObject([{ file: "empty.json", cause: "it holds no records" }]);
  expect(workspace.store.exists).toBe(false);
});

test("another store is read when it is named, and not when it is met", async () => {
  const cwd = scratch({ "r.jsonl": jsonl(record("a")) });
  await ingest(scratchWorkspace({}, { cwd, db: "stores/other" }), ["r.jsonl"]);
  const workspace = scratchWorkspace({}, { cwd });
  expect(await ingest(workspace, ["stores"])).toMatchObject({ files: 0, skipped: 0 });
  expect(await ingest(workspace, ["stores/other"])).toMatchObject({ files: 1, runs: { added: 1 } });
});

test("a different record under a known id is a further attempt, and tags label the runs", async () => {
  const workspace = scratchWorkspace({
    "r.jsonl": jsonl(record("a", { outcome: "failure" }), record("a"), record("a")),
  });
  expect((await ingest(workspace, ["r.jsonl"], { tags: ["baseline"] })).runs).toMatchObject({ added: 2, known: 1 });
  expect(await workspace.store.query("select attempt, tags from runs order by attempt")).toEqual(
    [1, 2].map((attempt) => ({ attempt, tags: ["baseline"] })),
  );
});

test("a growing file is read from where it was left, and a half-written line waits", async () => {
  const end = event("complete", "b", { status_code: "OK" });
  const workspace = scratchWorkspace({
    [QUEUE]: `\ufeff${event("spawn", "a")}${event("spawn", "b", { parent_span_id: "a" })}${end.slice(0, 40)}`,
  });
  expect(await takeInNewFiles(workspace)).toMatchObject({ spans: { added: 2 }, refused: 0, noted: 0 });
  const version = workspace.store.version();
  expect(await takeInNewFiles(workspace)).toMatchObject({ files: 0 });
  expect(workspace.store.version()).toBe(version);

  appendFileSync(join(workspace.project.root, QUEUE), `${end.slice(40)}broken\n`);
  expect(await takeInNewFiles(workspace)).toMatchObject({
    spans: { added: 0, updated: 1, known: 0 },
    refusals: [{ line: 4 }],
  });
  expect(await workspace.store.query("select parent_span_id, status from spans where span_id = 'b'")).toEqual([
    { parent_span_id: "a", status: "ok" },
  ]);
});

test("a Collector's file is read from where it was left, and is refused when cut short only if it is not followed", async () => {
  const line = (id: number) => {
    const span = { traceId: "ab".repeat(16), spanId: `${id}`.repeat(16), name: "step" };
    return `${JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] })}\n`;
  };
  const workspace = scratchWorkspace({ "out.json": line(1) + line(2).slice(0, 40) });
  const follow = () => ingest(workspace, ["out.json"], { onlyNew: true });
  expect(await follow()).toMatchObject({ spans: { added: 1 }, refused: 0 });
  expect((await ingest(workspace, ["out.json"])).refusals).toMatchObject([{ line: 2 }]);
  appendFileSync(join(workspace.project.root, "out.json"), line(2).slice(40) + line(3));
  expect(await follow()).toMatchObject({ spans: { added: 2, known: 0 }, refused: 0 });
});

test("a span file's everyday keys give its times, outcome, message and service", { tags: "slow" }, async () => {
  const workspace = scratchWorkspace({
    "a/span.yaml":
      "id: a\nname: x\nstartedAt: 2026-03-01 10:00\nduration: 1.5s\noutcome: failed\nerror: boom\nservice: shop\ntaskType: fix\n",
    "b/span.yaml": "id: b\nname: y\nstatus: ok\nduration: 5\n",
  });
  await ingest(workspace, ["."]);
  expect(
    await workspace.store.query(
      "select duration_ms, outcome, error_message, service, task_type from agent_calls order by span_id",
    ),
  ).toEqual([
    { duration_ms: 1500, outcome: "failure", error_message: "boom", service: "shop", task_type: "fix" },
    { duration_ms: null, outcome: "success", error_message: null, service: null, task_type: null },
  ]);
});

test("a file that was replaced by a longer one is read from its start", { tags: "slow" }, async () => {
  const workspace = scratchWorkspace({ [QUEUE]: event("spawn", "a") });
  await takeInNewFiles(workspace);
  writeFiles(workspace.project.root, { [QUEUE]: event("spawn", "b") + event("spawn", "c") });
  expect((await takeInNewFiles(workspace)).spans.added).toBe(2);
});

test("with nothing to take in, nothing is made", async () => {
  const workspace = scratchWorkspace({ "observability/agent-trace/README.md": "# Spans" });
  await takeInNewFiles(workspace);
  expect([await importLoopDb(workspace), existsSync(workspace.project.storePath)]).toEqual([null, false]);
});

test.each([
  [".learning-loop/loop.db", undefined],
  ["old/named.db", "old/named.db"],
])("%s is imported once, again when it changed, and left untouched", async (path, db) => {
  const workspace = scratchWorkspace({ [path]: await loopDb({ id: "a" }) }, { db });
  expect(await importLoopDb(workspace)).toMatchObject({ runs: { added: 1 } });
  expect(await importLoopDb(workspace)).toMatchObject({ files: 0 });
  const grown = await loopDb({ id: "a" }, { id: "b" });
  writeFiles(workspace.project.root, { [path]: grown });
  expect(await importLoopDb(workspace)).toMatchObject({ runs: { added: 1, known: 1 } });
  expect(readFileSync(join(workspace.project.root, path)).equals(grown)).toBe(true);
});

test("the command answers one record as `loop` does, also when it is sent again", async () => {
  const cwd = scratch();
  const input = JSON.stringify(record("a", { outcome: "partial", tests_passed: false }));
  expect(await spanloop(cwd, ["ingest", "--db", "loop.db", "-"], { input })).toMatchObject({
    code: 0,
    stdout: "Ingested a [partial]\nPatterns: tests-failed\n",
    stderr: "",
  });
  expect(await spanloop(cwd, ["ingest", "--db", "loop.db", "-"], { input })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("known already"),
  });
});

test("the command stores the good records, names the bad, and exits 1", async () => {
  const cwd = scratch({
    "r.jsonl": `${jsonl(record("a"), record("b", { outcome: "ok" }), record("c"))}{"id": "d", "ta`,
  });
  expect(await spanloop(cwd, ["ingest", "r.jsonl"])).toMatchObject({
    code: 1,
    stdout: "Read 1 file: 2 runs added; 2 refused.\n",
    stderr:
      'Error: r.jsonl line 2: outcome "ok" is not one of success, partial, failure, error, cancelled.\nError: r.jsonl line 4: the input ends in the middle of this record.\n',
  });
});
