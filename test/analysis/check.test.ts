import { expect, test } from "vitest";
import { type CheckOptions, check } from "../../src/analysis/check/check.ts";
import { CHECK_FORMATS } from "../../src/cli/render/check.ts";
import { recordDenial } from "../../src/journal/denials.ts";
import { Journal } from "../../src/journal/journal.ts";
import { proposalsOf } from "../../src/journal/proposals.ts";
import type { Proposal } from "../../src/model/proposal.ts";
import { agent, workspaceWith } from "../support/facts.ts";
import { scratchWorkspace, writeFiles } from "../support/scratch.ts";
import { TIERS, team } from "./team.ts";

const tiered = { "spanloop.yaml": TIERS };
const lawful = () => team().filter(({ span_id }) => span_id !== "shortcut");

test("a violation names the trace, both agents, both tiers with their origins, and the rule", async () => {
  const spans = [agent("boss"), agent("coder", { parent: "boss", attributes: { "agent.tier": "operational" } })];
  const workspace = await workspaceWith(spans, { ".claude/agents/boss.md": "---\ntier: strategic\n---\n" });
  const report = await check(workspace);
  expect(report.status).toBe("failed");
  expect(CHECK_FORMATS.text(report)).toMatchInlineSnapshot(`
    "✗ boss → coder: strategic cannot spawn operational
        boss is strategic, from .claude/agents/boss.md
        coder is operational, from its span's agent.tier
        trace t1, span coder, 2026-03-01 00:00:00 UTC

    Tier compliance: 0% (0 allowed, 1 violation, 0 unknown)
    Failed: a rule is broken."
  `);
});

test("violations are tolerated down to a stated compliance, and all are counted when few are listed", async () => {
  const workspace = await workspaceWith([...team(), ...team("t2")], tiered);
  expect(await check(workspace, { minCompliance: 0.6 })).toMatchObject({ status: "passed", tolerated: true });
  const report = await check(workspace, { minCompliance: 0.7, limit: 1 });
  expect(report).toMatchObject({ status: "failed", compliance: { violations: 2 }, violations: [{ trace_id: "t2" }] });
  expect(CHECK_FORMATS.text(report)).toContain("1 earlier violation not listed");
});

test("the latest violations are listed, oldest first, whichever agents made them", { tags: "slow" }, async () => {
  const under = (name, at) =>
    agent(name, { id: `${at}`, parent: "top", at, attributes: { "agent.tier": "strategic" } });
  const timeless = { ...under("a", 0), start_ns: null };
  const top = agent("top", { attributes: { "agent.tier": "operational" } });
  const workspace = await workspaceWith([top, timeless, under("a", 4), under("b", 1), under("b", 3), under("a", 2)]);
  const listed = async (limit) => (await check(workspace, { limit })).violations.map(({ span_id }) => span_id);
  expect([await listed(0), await listed(3), await listed(2_000_000)]).toEqual([
    [],
    ["2", "3", "4"],
    ["0", "1", "2", "3", "4"],
  ]);
});

test("an agent answers for the spawns that it makes", { tags: "slow" }, async () => {
  const workspace = await workspaceWith(team(), tiered);
  expect((await check(workspace, { agent: "boss" })).status).toBe("failed");
  expect((await check(workspace, { agent: "lead" })).status).toBe("passed");
});

test("an exception holds until its date", { tags: "slow" }, async () => {
  const until = (date: string) => ({
    "spanloop.yaml": `${TIERS}exceptions: [{ parent: boss, child: coder, until: ${date} }]`,
  });
  expect((await check(await workspaceWith(team(), until("2999-01-01")))).status).toBe("passed");
  expect((await check(await workspaceWith(team(), until("2001-01-01")))).status).toBe("failed");
});

test("it never passes on nothing, and the block that it prints lets it judge", async () => {
  expect((await check(scratchWorkspace(), { minSuccess: 0.5 })).status).toBe("nothing_judged");
  const workspace = await workspaceWith([agent("a: b"), agent("true", { parent: "a: b" })]);
  const report = await check(workspace);
  expect(report.status).toBe("nothing_judged");
  expect(CHECK_FORMATS.junit(report)).toContain('errors="1"');
  writeFiles(workspace.project.root, {
    "spanloop.yaml": /^agents:\n(?: .*\n)+/m.exec(CHECK_FORMATS.text(report))?.[0] ?? "",
  });
  workspace.reload();
  expect(await check(workspace)).toMatchObject({ status: "passed", compliance: { allowed: 1, unknown: 0 } });
});

test("a gap or a cycle is unknown, which fails only a strict gate", async () => {
  const broken = [
    agent("coder", { trace: "gap", parent: "lost" }),
    agent("boss", { trace: "loop", parent: "coder" }),
    agent("coder", { trace: "loop", parent: "boss" }),
  ];
  const workspace = await workspaceWith([...lawful(), ...broken], tiered);
  const report = await check(workspace);
  expect(report).toMatchObject({ status: "passed", compliance: { violations: 0, unknown: 3 }, untiered: [] });
  expect(CHECK_FORMATS.text(report).match(/missing or in a cycle/g)).toHaveLength(3);
  expect((await check(workspace, { strict: true })).status).toBe("failed");
});

test("thresholds hold at their limit and fail beyond it", async () => {
  const workspace = await workspaceWith(team());
  const status = async (options: CheckOptions) => (await check(workspace, options)).status;
  expect(await status({ minSuccess: 0.75 })).toBe("passed");
  expect(await status({ minSuccess: 0.75, agent: "coder" })).toBe("failed");
  expect(await status({ maxP95: 500, agent: "lead" })).toBe("passed");
  expect(await status({ minValidation: 1 })).toBe("nothing_judged");
  expect(await status({ minSuccess: 0.5, errors: ["A file was unreadable."] })).toBe("error");
  const near = await check(workspace, { maxP95: 499.9, agent: "lead" });
  expect(CHECK_FORMATS.text(near)).toContain("✗ P95 of lead is 500 ms over 1 call; it must be at most 499.9 ms");
});

test("an approved condition is judged on its agent's calls", { tags: "slow" }, async () => {
  const workspace = await workspaceWith(team(), tiered);
  const condition = (id: string, status: string, agent: string) =>
    ({ id, status, decisions: [], changes: [{ type: "condition", agent, min_success: 0.9 }] }) as unknown as Proposal;
  proposalsOf(workspace.journal).update(() => [
    condition("p1", "approved", "coder"),
    condition("p2", "pending", "lead"),
    condition("p3", "approved", "absent"),
  ]);
  expect(await check(workspace, { minCompliance: 0 })).toMatchObject({
    status: "failed",
    thresholds: [
      { measure: "compliance" },
      { proposal_id: "p1", value: 0.5, status: "failed" },
      { proposal_id: "p3", status: "unknown" },
    ],
  });
});

test("a spawn that was denied and ran anyway fails, whatever is tolerated", async () => {
  const workspace = await workspaceWith(team(), tiered);
  const journal = new Journal(workspace.project.storePath, () => new Date("2026-03-01T00:00:00.650Z"));
  recordDenial(journal, { parent: "boss", child: "coder", rule: "strategic cannot spawn operational", via: "hook" });
  const report = await check(workspace, { minCompliance: 0 });
  expect(report).toMatchObject({ status: "failed", denied: [{ span_id: "shortcut", denied_by: "hook" }] });
  expect(CHECK_FORMATS.text(report)).toContain("boss → coder: denied, and ran anyway");
});

test("names stay text in GitHub annotations and in JUnit", async () => {
  const attributes = (tier: string) => ({ "agent.tier": tier });
  const name = '50%\n::stop-commands::x <a b="c">&\u0001';
  const report = await check(
    await workspaceWith([
      agent("top", { attributes: attributes("strategic") }),
      agent(name, { id: "s", parent: "top", attributes: attributes("operational") }),
    ]),
  );
  const commands = CHECK_FORMATS.github(report)
    .split("\n")
    .filter((line) => line.startsWith("::"));
  expect(commands).toEqual([
    expect.stringMatching(/^::error title=spanloop violation::top → 50%25 ::stop.*%0Atrace t1/),
  ]);
  const xml = CHECK_FORMATS.junit(report);
  expect(xml).toContain('tests="1" failures="1"');
  expect(xml).toContain("&#60;a b=&#34;c&#34;&#62;&#38;");
  expect(xml).not.toContain("\u0001");
});
