// An earlier release stores one of everything. Today's code must show what that release showed.
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { canonicalJson } from "../../../src/model/json.ts";
import { runProgram } from "../../../src/system/run-program.ts";
import { spanloopJson } from "../../support/cli.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";
import { installed } from "../installed.ts";
import { ANCIENT, BRAINTRUST_ROWS, compactedFiles, HOT, traceId } from "./every-source.ts";

const SETTINGS = { "spanloop.yaml": "agents: { lead: tactical, coder: operational, reviewer: strategic }" };
const SAVED_AT = new Date("2026-03-03");
const VIEWS = "select view_name from duckdb_views() where schema_name = 'main' and not internal";

/** Runs a build of the command in a folder, and gives its JSON. */
const commandOf =
  (cli: string, cwd: string, env = {}) =>
  async (...args: string[]) => {
    const { code, stdout, stderr } = await runProgram([process.execPath, cli, "--json", ...args], {
      cwd,
      env: { ...process.env, ...env },
    });
    expect(code, `${args.join(" ")}: ${stderr}`).toBe(0);
    return JSON.parse(stdout);
  };

async function fetchFromBraintrust(cli: string, cwd: string) {
  const server = createServer((request, response) =>
    response.end(JSON.stringify(request.method === "GET" ? { objects: [{ id: "p1" }] } : { data: BRAINTRUST_ROWS })),
  ).listen(0, "127.0.0.1");
  await once(server, "listening");
  const BRAINTRUST_API_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const command = commandOf(cli, cwd, { BRAINTRUST_API_URL, BRAINTRUST_API_KEY: "key" });
  await command("retrospect", "fetched", "--braintrust").finally(() => server.close());
}

async function fill(cli: string, cwd: string) {
  const released = commandOf(cli, cwd);
  const files = { ...SETTINGS, ...ANCIENT, ...(await compactedFiles()), ...HOT };
  writeFiles(cwd, files);
  // A file's time of saving is part of some spans, and a copy keeps whole seconds exactly.
  for (const name in files) utimesSync(join(cwd, name), SAVED_AT, SAVED_AT);
  await released("ingest", "ancient", "compacted");
  await fetchFromBraintrust(cli, cwd);
  await released("runs", "set", traceId(1), "--outcome", "success");
  await released("runs", "set", traceId(1), "--outcome", "failure");
  await released("runs", "note", "users", "--kind", "bug", "Rows were lost.");
  await released("runs", "note", traceId(2), "It was slow.");
  await released("retrospect", "--all");
  await released("retrospect", "session-2", "--outcome", "partial");
  await released("lessons", "add", "Run the linter first.", "--tags", "style", "--pin");
  await released("lessons", "add", "Skip the linter.");
  const [{ id }] = await released("sql", "select id from lessons where text = 'Skip the linter.'");
  await released("lessons", "retire", id, "--reason", "It was wrong.");
  await released("learn");
  const [first, second] = await released("sql", "select id from proposals order by id");
  await released("proposals", "approve", first.id);
  await released("proposals", "reject", second.id, "--reason", "Not now.");
  await released("prune", "--older-than", `${Math.floor((Date.now() - Date.parse("2010-01-01")) / 86_400_000)}d`);
  await released("ingest", "hot");
  await released("runs", "set", traceId(31), "--outcome", "partial");
}

const sorted = (rows: object[]) => rows.toSorted((a, b) => canonicalJson(a).localeCompare(canonicalJson(b)));

/** Results that have changed on purpose, turned back into what the release gave. */
const CORRECTED = {
  // An outcome that is declared for a run now holds for its top agent's call too.
  agent_calls: "(select * replace (traced_outcome as outcome) from agent_calls)",
  agent_stats: `(
    select * replace (good as successes, bad as failures, rate as success_rate)
    from agent_stats join (
      select agent, count_if(traced_outcome = 'success') as good, count_if(traced_outcome = 'failure') as bad,
        good / nullif(good + bad, 0) as rate
      from agent_calls group by agent
    ) using (agent))`,
};

/** A grade once gave its run the key and the time of a record. Now the run keeps its own, and its id is the same. */
const comparable = (rows) =>
  sorted(rows.map((row) => (row.source === "user" ? { ...row, run_key: null, created_at: null } : row)));

const notesOf = (runs) => sorted(runs.flatMap(({ id, notes }) => (notes.length > 0 ? [{ id, notes }] : [])));

describe.runIf(installed.release).each(installed.release ?? [{}])("all that $commit can store", ({ cli }) => {
  let filled: string;
  /** The rows of each public view, and the notes on runs, as that release gave them. */
  const views: Record<string, Record<string, unknown>[]> = {};
  let notes: object[];

  beforeAll(async () => {
    filled = mkdtempSync(join(tmpdir(), "spanloop-release-"));
    await fill(cli, filled);
    const released = commandOf(cli, filled);
    for (const { view_name } of await released("sql", VIEWS))
      views[view_name] = await released("sql", `from ${view_name}`);
    // Listing runs may compact, so it gets a copy.
    cpSync(join(filled, ".spanloop"), join(filled, "listed"), { recursive: true });
    notes = notesOf(await released("runs", "--last", "0", "--db", "listed"));
    return () => rmSync(filled, { recursive: true });
  }, 300_000);

  function copy() {
    const cwd = scratch();
    cpSync(filled, cwd, { recursive: true, preserveTimestamps: true });
    return cwd;
  }

  /** Views may gain columns, so only those of the release are compared. */
  async function expectAllKept(cwd: string) {
    for (const [view, rows] of Object.entries(views)) {
      const sql = `select ${Object.keys(rows[0]).map((name) => `"${name}"`)} from ${CORRECTED[view] ?? view}`;
      expect.soft(comparable(await spanloopJson(cwd, ["sql", sql])), view).toEqual(comparable(rows));
    }
    expect(notesOf(await spanloopJson(cwd, ["runs", "--last", "0"]))).toEqual(notes);
  }

  test("is in the store, both compacted and hot, and what was pruned is not", () => {
    const all = (view, column) => [...new Set(views[view].map((row) => row[column]))].sort();
    expect(Object.values(views).map((rows) => rows.length > 0)).toEqual(Array(12).fill(true));
    expect(all("spans", "source")).toEqual(["braintrust", "claude-code", "codex", "otlp", "span-yaml"]);
    expect(all("runs", "source")).toEqual(expect.arrayContaining(["loop-db", "record", "swe-bench", "user"]));
    expect(all("lessons", "status")).toEqual(["active", "pending", "retired"]);
    expect(all("proposals", "status")).toEqual(["approved", "rejected"]);
    expect(notes).toHaveLength(3);
    expect(all("runs", "timestamp").filter((time) => String(time).startsWith("2001"))).toEqual([]);
    const files = readdirSync(join(filled, ".spanloop"), { recursive: true }).join("\n");
    for (const kind of ["spans", "runs"]) expect(files).toMatch(new RegExp(`^hot/\\d+-.*\\.${kind}\\.parquet$`, "m"));
    for (const kind of ["spans", "runs", "dead"])
      expect(files).toMatch(new RegExp(`^cold/.*\\.${kind}\\.parquet$`, "m"));
  });

  test("keeps its rows in every view, and its notes", () => expectAllKept(copy()));

  test("is known when its files are ingested again", async () => {
    const cwd = copy();
    // Without its bookmarks, every file is read again.
    rmSync(join(cwd, ".spanloop", "cache"), { recursive: true });
    const unchanged = { added: 0, updated: 0, known: expect.toSatisfy((known) => known > 0) };
    expect(await spanloopJson(cwd, ["ingest", "compacted", "hot"])).toMatchObject({
      spans: unchanged,
      runs: unchanged,
    });
    await expectAllKept(cwd);
  });
});
