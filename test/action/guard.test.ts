import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { allowedRoute } from "../../src/action/allowed-route.ts";
import { backtestGuard } from "../../src/action/backtest.ts";
import { guardSpawn } from "../../src/action/guard.ts";
import { check } from "../../src/analysis/check/check.ts";
import { loadProject } from "../../src/config/project.ts";
import { denialOf, denialsOf } from "../../src/journal/denials.ts";
import { bundlesLoadedBy, CLI, spanloop } from "../support/cli.ts";
import { agent, workspaceWith } from "../support/facts.ts";
import { scratch, scratchWorkspace, writeFiles } from "../support/scratch.ts";

const TIERS = "agents: { cto: { tier: strategic }, lead: { tier: tactical }, coder: { tier: operational } }\n";
const spawnOf = (parent: string, child: string, trace = "t1") => [
  agent(parent, { trace, id: "parent" }),
  agent(child, { trace, id: "child", parent: "parent" }),
];

describe("the guard and check judge alike", () => {
  const exception = (until: string) => `exceptions: [{ parent: cto, child: coder, until: ${until} }]`;
  test.each<[string, string, [string, string, string][]]>([
    [
      "by the default rules",
      "",
      [
        ["cto", "cto", "allowed"],
        ["cto", "lead", "allowed"],
        ["cto", "coder", "violation"],
        ["lead", "cto", "violation"],
        ["lead", "lead", "allowed"],
        ["lead", "coder", "allowed"],
        ["coder", "cto", "violation"],
        ["coder", "lead", "violation"],
        ["coder", "coder", "allowed"],
        ["stranger", "coder", "unknown"],
        ["cto", "stranger", "unknown"],
        ["cto", "registered", "violation"],
      ],
    ],
    ["under an exception", exception("2999-01-01"), [["cto", "coder", "allowed"]]],
    ["after an exception has ended", exception("2001-01-01"), [["cto", "coder", "violation"]]],
    [
      "where cannot_spawn wins",
      "allowed_spawns: { strategic: { can_spawn: [tactical, operational], cannot_spawn: [tactical] } }",
      [
        ["cto", "lead", "violation"],
        ["cto", "coder", "allowed"],
        ["cto", "cto", "violation"],
      ],
    ],
  ])("%s", { tags: "slow" }, async (_, settings, cases) => {
    const workspace = await workspaceWith(
      cases.flatMap(([parent, child], place) => spawnOf(parent, child, `t${place}`)),
      { "spanloop.yaml": TIERS + settings, ".claude/agents/registered.md": "---\ntier: operational\n---\n" },
    );
    const { spawns } = await check(workspace);
    for (const [parent, child, verdict] of cases) {
      const pair = spawns.find((spawn) => spawn.parent_agent === parent && spawn.agent === child);
      expect(pair?.verdict).toBe(verdict);
      expect(guardSpawn(workspace, { parent, child })).toMatchObject({ verdict, allowed: verdict !== "violation" });
    }
  });
});

test("exec and the hook only warn until enforce is set, and a warning is no denial", () => {
  const [lenient, enforcing] = [TIERS, `${TIERS}enforce: true`].map((text) =>
    scratchWorkspace({ "spanloop.yaml": text }),
  );
  const spawn = { parent: "cto", child: "coder", via: "hook" } as const;
  expect(guardSpawn(lenient, spawn)).toMatchObject({ allowed: true, forbidden: true });
  expect(denialsOf(lenient.journal)).toEqual([]);
  expect(guardSpawn(enforcing, spawn)).toMatchObject({ allowed: false, forbidden: true });
  expect(denialsOf(enforcing.journal)).toMatchObject([{ ...spawn, rule: "strategic cannot spawn operational" }]);
});

test("an unknown tier passes with a note unless the policy is strict", () => {
  const spawn = { parent: "cto", child: "stranger" };
  const answer = guardSpawn(scratchWorkspace({ "spanloop.yaml": TIERS }), spawn);
  expect(answer).toMatchObject({ allowed: true, reason: expect.stringContaining("no tier is known for stranger") });
  expect(guardSpawn(scratchWorkspace({ "spanloop.yaml": `${TIERS}strict: true` }), spawn).allowed).toBe(false);
});

test("a denial stands even when it cannot be recorded", () => {
  const workspace = scratchWorkspace({ "spanloop.yaml": TIERS, ".spanloop": "a file in the store's place" });
  const answer = guardSpawn(workspace, { parent: "cto", child: "coder" });
  expect(answer).toMatchObject({ allowed: false, reason: expect.stringContaining("could not be recorded") });
});

test("the allowed route follows the user's own tiers", () => {
  const rules = { a: { can_spawn: ["b"] }, b: { can_spawn: ["c"] }, c: { can_spawn: ["d"] }, d: { can_spawn: [] } };
  const policy = { rules, tiers: [{ agent: "bob", tier: "b", origin: "" }], exceptions: [] };
  expect(allowedRoute(policy, "a", "d")).toBe("go through a b agent (bob), then a c agent");
  expect(allowedRoute(policy, "d", "c")).toBe("hand the work back and go through a b agent (bob)");
  expect(allowedRoute(policy, "d", "a")).toContain("no tier may spawn it");
});

test("check flags a spawn that was denied and ran anyway", { tags: "slow" }, async () => {
  const clock = () => new Date("2026-03-01T00:00:00.400Z");
  const workspace = scratchWorkspace({ "spanloop.yaml": TIERS }, { clock });
  guardSpawn(workspace, { parent: "cto", child: "coder" });
  await workspace.store.append({ spans: spawnOf("cto", "coder") });
  expect((await check(workspace)).denied).toHaveLength(1);
});

test("a denial does not speak for an earlier spawn, a much later one, or another trace", () => {
  const denial = { at: "2026-03-01T12:00:00Z", parent: "a", child: "b", rule: "", via: "guard" } as const;
  const at = (time: string) => ({
    parent_agent: "a",
    agent: "b",
    start_time: `2026-03-01T${time}Z`,
    trace_id: "t",
    session_id: null,
  });
  expect(denialOf(at("12:01:00"), [denial])).toBe(denial);
  expect(denialOf(at("11:59:00"), [denial])).toBeUndefined();
  expect(denialOf(at("13:00:00"), [denial])).toBeUndefined();
  expect(denialOf(at("12:01:00"), [{ ...denial, trace_id: "other" }])).toBeUndefined();
});

test("a backtest counts what the policy would have blocked", async () => {
  const spans = [
    ...spawnOf("cto", "coder", "t1"),
    ...spawnOf("cto", "lead", "t2"),
    ...spawnOf("cto", "stranger", "t3"),
  ];
  const workspace = await workspaceWith(spans, { "spanloop.yaml": TIERS });
  expect(await backtestGuard(workspace)).toMatchObject({
    ...{ spawns: 3, blocked: 1, unknown: 1 },
    pairs: [{ parent: "cto", child: "coder", calls: 1, successes: 1, trace_ids: ["t1"] }],
  });
  expect((await backtestGuard(workspace, { strict: true })).blocked).toBe(2);
});

describe("the command", () => {
  const forbidden = ["guard", "--parent", "cto", "--child", "coder"];

  test("answers the same from remembered settings, and notices an edit at once", async () => {
    const cwd = scratch({ "spanloop.yaml": TIERS });
    const first = await spanloop(cwd, forbidden);
    expect(first).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("go through a tactical agent"),
    });
    expect(await spanloop(cwd, forbidden)).toEqual(first);
    expect(loadProject({ cwd }).spawnPolicy).toEqual(
      loadProject({ cwd: scratch({ "spanloop.yaml": TIERS }) }).spawnPolicy,
    );
    expect(await spanloop(cwd, forbidden)).toEqual(first);

    writeFiles(cwd, { "spanloop.yaml": TIERS.replace("strategic", "tactical") });
    expect((await spanloop(cwd, forbidden)).code).toBe(0);
    writeFiles(cwd, { "spanloop.yaml": `${TIERS}enforse: true` });
    expect(await spanloop(cwd, forbidden)).toMatchObject({ code: 1, stderr: expect.stringContaining("line 2") });
  });

  test("an allowed spawn remembers the settings without creating a store", async () => {
    const cwd = scratch({ "spanloop.yaml": TIERS });
    expect((await spanloop(cwd, ["guard", "--parent", "cto", "--child", "lead"])).code).toBe(0);
    expect(existsSync(join(cwd, ".spanloop"))).toBe(false);
    expect(await bundlesLoadedBy(cwd, forbidden)).toEqual(["main"]);
  });

  test("with no settings it uses the defaults and creates nothing", async () => {
    const cwd = scratch();
    expect(await bundlesLoadedBy(cwd, forbidden)).toEqual(["main"]);
    const { code, stdout } = await spanloop(cwd, [...forbidden, "--json"]);
    expect([code, JSON.parse(stdout).verdict, existsSync(join(cwd, ".spanloop"))]).toEqual([0, "unknown", false]);
  });

  test("its own bundle needs nothing but Node's modules", () => {
    const bundle = readFileSync(join(CLI, "../main.cjs"), "utf8");
    const imported = [...bundle.matchAll(/require\("([^"]+)"\)/g)].map(([, name]) => name);
    expect(imported).toContain("node:fs");
    expect(imported.filter((name) => !name.startsWith("node:"))).toEqual([]);
  });
});
