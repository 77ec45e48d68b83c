// @module-tag slow
import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { findDamage, setDamageAside } from "../../src/store/damage.ts";
import { runProgram } from "../../src/system/run-program.ts";
import { CLI, spanloop } from "../support/cli.ts";
import { agent, run, span, tool, workspaceWith } from "../support/facts.ts";
import { otlpRequest, otlpSpan } from "../support/otlp.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { openShell } from "./shell.ts";

const COUNT = "select count(*) as spans from spans";
const filesIn = (store, folder, kind = "") =>
  readdirSync(join(store.path, folder))
    .filter((name) => name.includes(kind) && !name.startsWith("0."))
    .map((name) => join(store.path, folder, name));

/** Puts the generations out of their time of grace. */
function age(store) {
  for (const path of filesIn(store, "gen", ".json")) utimesSync(path, 0, 0);
}

test("a kill at each step of a write and a compaction loses nothing acknowledged, and leaves no half", async () => {
  const { store } = await workspaceWith([agent("boss")]);
  await store.compact();
  const program = fileURLToPath(new URL("programs/die-at-step.mjs", import.meta.url));
  let [stored, kills] = [1, 0];
  for (let step = 1, code = 137; code === 137; step++) {
    // Each write reopens the compacted trace, so that every kind of file is written.
    const spans = [0, 1].map((n) => tool("t", { id: `${step}-${n}`, parent: "boss", at: 2 * step + n }));
    age(store);
    const result = await runProgram([
      process.execPath,
      program,
      store.path,
      `${step}`,
      JSON.stringify(spans, (_, value) => (typeof value === "bigint" ? `${value}` : value)),
    ]);
    code = result.code;
    expect([0, 137], result.stderr).toContain(code);
    kills += Number(code === 137);
    const [seen] = await store.query(
      "select (select count(*) from spans) as spans, (select spans from traces) as derived",
    );
    expect(result.stdout === "acknowledged" ? [stored + 2] : [stored, stored + 2]).toContain(seen.spans);
    expect(seen.derived).toBe(seen.spans);
    stored = seen.spans;
  }
  expect(kills).toBeGreaterThan(10);
  expect(await store.query("select occurrences from sequences where len(steps) = 2")).toEqual([
    { occurrences: stored - 2 },
  ]);
  expect(await findDamage(store)).toEqual([]);
});

describe("a store that cannot be written", () => {
  const request = JSON.stringify(otlpRequest(...Array.from({ length: 2000 }, (_, n) => otlpSpan(n + 1))));

  test("with no room on the disk, ingest fails in plain words and works once there is", async () => {
    const { store, project } = await workspaceWith([span("old")], { "big.json": request });
    const ingest = (blocks) =>
      runProgram(["sh", "-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, CLI, "ingest", "big.json"], {
        cwd: project.root,
      });
    expect(await ingest(64)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Error: The disk that holds .* is full/),
    });
    expect([await store.query(COUNT), filesIn(store, "tmp")]).toEqual([[{ spans: 1 }], []]);
    expect((await ingest("unlimited")).code).toBe(0);
    expect(await store.query(COUNT)).toEqual([{ spans: 2001 }]);
  });

  // Mounting takes a user namespace, which only Linux has, and not every machine allows.
  const onSmallDisk = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=10m disk "$0" && cd "$0" && exec "$@"'];
  const canMount = spawnSync(onSmallDisk[0], [...onSmallDisk.slice(1), tmpdir(), "true"]).status === 0;

  test.runIf(canMount)(
    "on a disk that fills up, serve refuses, all acknowledged is read, and it goes on later",
    async () => {
      const program = fileURLToPath(new URL("programs/fill-disk.ts", import.meta.url));
      const tsx = createRequire(import.meta.url).resolve("tsx");
      const { stdout, stderr, code } = await runProgram([
        ...onSmallDisk,
        scratch(),
        process.execPath,
        "--import",
        tsx,
        program,
      ]);
      expect(code, stderr).toBe(0);
      const { acknowledged, batch, whileFull, later } = JSON.parse(stdout);
      expect(acknowledged).toBeGreaterThan(0);
      expect(whileFull).toEqual({ status: 503, message: expect.stringMatching(/is full/), stored: acknowledged });
      expect(later).toEqual({ status: 200, stored: acknowledged + batch });
    },
  );

  test("a read-only folder refuses writes in plain words and still answers, also under other settings", async () => {
    const workspace = await workspaceWith([span("old")], { "big.json": request });
    await workspace.close();
    const { root } = workspace.project;
    writeFiles(root, { "spanloop.yaml": "agents: { old: { tier: tactical } }\nroles: [{ name: x, role: tool }]" });
    execFileSync("chmod", ["-R", "a-w", workspace.store.path]);
    onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", workspace.store.path]));
    // Permissions bind root only without this capability.
    const bound = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
    const cli = (...args) => runProgram([...bound, process.execPath, CLI, ...args], { cwd: root });
    expect(await cli("ingest", "big.json")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/cannot be written to/),
    });
    expect(JSON.parse((await cli("sql", COUNT, "--json")).stdout)).toEqual([{ spans: 1 }]);
  });
});

describe("a damaged segment", () => {
  async function twoSegments() {
    const { store } = await workspaceWith([agent("first", { trace: "1" })]);
    await store.compact();
    const [spans, calls] = [filesIn(store, "cold", "spans")[0], filesIn(store, "cold", "agents")[0]];
    await store.append({ spans: [agent("second", { trace: "2" })] });
    await store.compact();
    return { store, spans, calls };
  }
  const agents = async (store) =>
    (await store.query("select agent from agent_calls order by 1")).map((row) => row.agent);

  test("it is named, and set aside it leaves the rest readable", async () => {
    const { store, spans } = await twoSegments();
    truncateSync(spans, 100);
    await expect(store.query("from spans")).rejects.toThrow(`${spans} is damaged`);
    expect(await setDamageAside(store)).toEqual([{ path: spans, cause: "its content has changed", holds_facts: true }]);
    expect([await agents(store), filesIn(store, "damaged").length, await findDamage(store)]).toEqual([
      ["second"],
      1,
      [],
    ]);
  });

  test("one flipped bit in a derived file is found, and costs nothing", async () => {
    const { store, calls } = await twoSegments();
    writeFileSync(
      calls,
      readFileSync(calls).map((byte, place) => (place === 40 ? byte ^ 1 : byte)),
    );
    expect(await setDamageAside(store)).toMatchObject([{ path: calls, holds_facts: false }]);
    expect(await agents(store)).toEqual(["first", "second"]);
  });

  test("a compaction that fails leaves none of its files", async () => {
    const { store, calls } = await twoSegments();
    truncateSync(calls, 100);
    await store.append({ spans: [tool("late", { trace: "1", parent: "first" })] });
    const before = filesIn(store, "cold");
    await expect(store.compact()).rejects.toThrow(`${calls} is damaged`);
    expect([filesIn(store, "cold"), filesIn(store, "tmp")]).toEqual([before, []]);
  });

  test("a damaged hot file stops no write", async () => {
    const { store } = await workspaceWith([agent("lost")]);
    const [hot] = filesIn(store, "hot", "spans");
    writeFileSync(hot, "not parquet at all");
    await store.append({ spans: [agent("kept")] });
    expect(await setDamageAside(store)).toMatchObject([{ path: hot }]);
    expect(await agents(store)).toEqual(["kept"]);
  });
});

describe("the list of the store's files", () => {
  /** With a beaten revision, a record that two cold files hold, and a span that waits for compaction. */
  async function filledStore() {
    const { store } = await workspaceWith([agent("first", { status: "error" }), run("r")]);
    await store.compact();
    await store.append({ spans: [agent("first", { ms: 20 })] });
    await store.compact();
    const [records] = filesIn(store, "cold", "runs");
    copyFileSync(records, records.replace(/\w+\.runs/, "merged.runs"));
    await store.append({ spans: [agent("second", { trace: "2" })] });
    return store;
  }
  const RUNS = "select coalesce(agent, id) as name, outcome from runs order by 1";
  const WHOLE = ["first", "r", "second"].map((name) => ({ name, outcome: "success" }));

  test("damaged, it is named, and made again with nothing lost or doubled", async () => {
    const store = await filledStore();
    const manifest = filesIn(store, "gen", ".json").at(-1);
    truncateSync(manifest, 30);
    await expect(store.query(RUNS)).rejects.toThrow(`${manifest} is damaged`);
    expect(await findDamage(store)).toMatchObject([{ path: manifest, holds_facts: false }]);
    await setDamageAside(store);
    expect([await store.query(RUNS), await findDamage(store)]).toEqual([WHOLE, []]);
  });

  test("deleted, it is made again by the next command", async () => {
    const store = await filledStore();
    await store.close();
    rmSync(join(store.path, "gen"), { recursive: true });
    expect(await store.query(RUNS)).toEqual(WHOLE);
  });

  test("a connection from before it was lost gives no stale answer", async () => {
    const { store } = await workspaceWith([span("a")]);
    const shell = await openShell(store.path);
    expect([await shell.query(COUNT), await store.query(COUNT)]).toEqual([[{ spans: 1 }], [{ spans: 1 }]]);
    for (const path of filesIn(store, "gen", ".json")) rmSync(path);
    expect([await store.query(COUNT), await store.query(COUNT)]).toEqual([[{ spans: 1 }], [{ spans: 1 }]]);
    await expect(shell.query(COUNT)).rejects.toThrow(/reconnect/);
  });

  test("until it is made again, the store does not pass for empty, and a failed try leaves no files", async () => {
    const store = await filledStore();
    for (const path of filesIn(store, "gen", ".json")) rmSync(path);
    writeFileSync(join(store.path, "cold", "torn.runs.parquet"), "not parquet at all");
    const before = filesIn(store, "cold");
    await expect(store.query(RUNS)).rejects.toThrow(/torn.runs.parquet is damaged/);
    expect(filesIn(store, "cold")).toEqual(before);
    const merged = await spanloop(scratch(), ["ingest", store.path]);
    expect(merged).toMatchObject({ code: 1, stderr: expect.stringMatching(/has lost its list of files/) });
    await setDamageAside(store);
    expect(await store.query(RUNS)).toEqual(WHOLE);
  });

  test("an outdated one that is damaged stops no compaction", async () => {
    const store = await filledStore();
    const [oldest] = filesIn(store, "gen", ".json");
    truncateSync(oldest, 30);
    await store.compact();
    expect([await store.query(RUNS), existsSync(oldest)]).toEqual([WHOLE, false]);
  });
});

describe("a shell that stays open", () => {
  async function writeAndCompact(store, name) {
    await store.append({ spans: [span(name)] });
    await store.compact();
    age(store);
    await store.compact();
  }

  test.each(["read_only", "read_write"])(
    "%s, it blocks nothing and sees new writes; its files go once it closes",
    async (mode) => {
      const { store } = await workspaceWith([span("a")]);
      const shell = await openShell(store.path, mode);
      expect(await store.query(COUNT)).toEqual([{ spans: 1 }]);
      await writeAndCompact(store, "b");
      await writeAndCompact(store, "c");
      expect(await shell.query(COUNT)).toEqual([{ spans: 3 }]);
      await shell.close();
      await store.compact();
      expect([filesIn(store, "hot"), filesIn(store, "gen", ".json").length]).toEqual([[], 1]);
    },
  );

  test("when it holds back too much it is told to reconnect, and the disk is freed", async () => {
    const { store } = await workspaceWith([span("a")]);
    const shell = await openShell(store.path);
    await writeAndCompact(store, "b");
    // Days of traffic, as the sweep sees them: files that are compacted already, with their size in their names.
    writeFileSync(
      filesIn(store, "hot", "spans")
        .at(-1)
        .replace(/-\w+\.\d+\./, "-days.2000000000."),
      "",
    );
    await store.compact();
    expect(filesIn(store, "hot")).toEqual([]);
    await expect(shell.query(COUNT)).rejects.toThrow(/reconnect/);
    expect(await shell.query(COUNT, { reconnect: true })).toEqual([{ spans: 2 }]);
  });
});
