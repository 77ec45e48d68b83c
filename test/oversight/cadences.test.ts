import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approveProposal } from "../../src/action/proposals/decide.ts";
import { listProposals } from "../../src/action/proposals/list.ts";
import { doctor } from "../../src/integrations/doctor/doctor.ts";
import { pause, resume } from "../../src/journal/pause.ts";
import { turnsOf } from "../../src/journal/turns.ts";
import { lessonsOf } from "../../src/learning/lessons/store.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/model/time.ts";
import { CADENCES } from "../../src/oversight/cadences/periods.ts";
import { OATHKEEPER_PHRASES } from "../../src/oversight/cadences/rules/oathkeeper.ts";
import { TRUTHSAYER_RULES } from "../../src/oversight/cadences/rules/truthsayer.ts";
import { runCadence } from "../../src/oversight/cadences/run-cadence.ts";
import { standingsOf } from "../../src/oversight/cadences/standings.ts";
import { stoppedCadences } from "../../src/oversight/cadences/turns.ts";
import { takeDueTurns } from "../../src/server/worker/due-turns.ts";
import { exclusively } from "../../src/store/exclusively.ts";
import { spanloopJson } from "../support/cli.ts";
import { agent, run } from "../support/facts.ts";
import { scratchWorkspace, writeFiles } from "../support/scratch.ts";

const POLICY = ".claude/meta/human-policy.yaml";

function clocked(files = {}) {
  const time = { now: Date.parse("2026-03-01T23:30:00Z") };
  return { time, workspace: scratchWorkspace(files, { clock: () => new Date(time.now) }) };
}

/** `count` runs on tasks of their own, of which the first `successes` succeed. */
const batch = (name: string, count: number, successes: number, fields = {}) =>
  Array.from({ length: count }, (_, place) => ({
    ...run(`${name}-${place}`, { outcome: place < successes ? "success" : "failure", ...fields }),
    outcome_basis: "declared",
    is_nested: false,
  })) as never[];

test("each cadence has one turn a period, and one turn makes up for those that were missed", async () => {
  const { workspace, time } = clocked();
  const counts = () => (["hourly", "daily", "weekly"] as const).map((name) => turnsOf(workspace.journal, name).length);
  for (const [step, expected] of [
    [0, [1, 1, 1]],
    [MINUTE_MS, [1, 1, 1]],
    [HOUR_MS, [2, 2, 2]],
    [HOUR_MS, [3, 2, 2]],
    [3 * DAY_MS, [4, 3, 2]],
  ] as const) {
    time.now += step;
    if (step > DAY_MS) expect(stoppedCadences(workspace).map(({ cadence }) => cadence)).toEqual(["hourly", "daily"]);
    expect((await takeDueTurns(workspace)).faults).toEqual([]);
    expect(counts()).toEqual(expected);
  }
  expect(turnsOf(workspace.journal, "hourly").at(-1).missed_turns).toBe(71);
  expect(stoppedCadences(workspace)).toEqual([]);
});

test("a turn is skipped while another process has one, and when the policy turns it off", {
  tags: "slow",
}, async () => {
  const { workspace } = clocked({ [POLICY]: "cadences: { daily: off }" });
  const meanwhile = await exclusively(workspace, "hourly", () =>
    spanloopJson(workspace.project.root, ["cadence", "hourly"]),
  );
  expect(meanwhile).toMatchObject({ status: "skipped", reasoning: "Another turn of it is under way." });
  expect((await runCadence(workspace, "daily", { ifDue: true })).status).toBe("skipped");
  expect((await runCadence(workspace, "daily")).status).toBe("done");
});

test("a failed turn is logged and noticed, and leaves the cadence due", async () => {
  const { workspace } = clocked({ [POLICY]: "pasued: true" });
  expect(await runCadence(workspace, "hourly")).toMatchObject({ status: "failed" });
  writeFiles(workspace.project.root, { [POLICY]: "" });
  const { findings } = await doctor(workspace.project.options, { http: 0, grpc: 0 });
  expect(findings.filter(({ check }) => check === "cadences")).toMatchObject([
    { status: "warning", message: expect.stringContaining("line 1: pasued") },
  ]);
  expect(await runCadence(workspace, "hourly", { ifDue: true })).toMatchObject({ status: "done" });
});

test("an agent that gets the hard type of task does not lose for it, and retries of one task prove nothing", () => {
  const confounded = [
    ...batch("a", 100, 20, { agent: "senior", task_type: "hard" }),
    ...batch("b", 10, 9, { agent: "senior", task_type: "easy" }),
    ...batch("c", 10, 2, { agent: "junior", task_type: "hard" }),
    ...batch("d", 100, 90, { agent: "junior", task_type: "easy" }),
  ];
  expect(standingsOf(confounded, 0.05)).toMatchObject(
    [1, 2].map(() => ({ verdict: "unclear", lead: expect.closeTo(0) })),
  );
  const retried = [...batch("a", 50, 0, { agent: "x", task: "one" }), ...batch("b", 50, 50, { agent: "y" })];
  expect(standingsOf(retried, 0.05).map(({ verdict }) => verdict)).toEqual(["unclear", "unclear"]);
});

test("the cadences find clusters, winners and rules, and a second turn adds nothing", async () => {
  const { workspace } = clocked();
  const said = { "output.value": "This should fix the crash.", "run.outcome": "failure" };
  await workspace.store.append({
    spans: ["t1", "t2", "t3"].map((trace) => agent("fixer", { trace, attributes: said })),
    runs: [
      ...batch("a", 12, 11, { metadata: { template_name: "careful" } }),
      ...batch("b", 12, 0, { metadata: { template_name: "quick" }, error_message: "listen EADDRINUSE :::3000" }),
    ],
  });
  const [hourly, daily, weekly] = [
    await runCadence(workspace, "hourly"),
    await runCadence(workspace, "daily"),
    await runCadence(workspace, "weekly"),
  ];
  expect(hourly.findings).toMatchObject({ new_runs: 27, failure_clusters: [{ runs: 12 }] });
  expect(daily.findings.recommendations).toEqual([
    expect.stringMatching(/^Give more work to the template "careful": 92%/),
    expect.stringMatching(/^Revise or replace the template "quick"/),
  ]);
  expect(weekly.findings.rule_proposals.map(({ title }) => title)).toEqual([
    "Add a rule to truthsayer: a server listens on a fixed port",
    "Add a rule to oathkeeper: the agent claims a fix that it has not checked",
  ]);

  const sizes = () => ["lessons", "proposals"].map((topic) => workspace.journal.sizeOf(topic));
  const before = sizes();
  for (const name of ["hourly", "daily", "weekly"] as const) await runCadence(workspace, name);
  expect(sizes()).toEqual(before);

  await approveProposal(workspace, weekly.findings.rule_proposals[0].id, {});
  const file = join(workspace.project.root, ".claude/meta/rules/truthsayer/test-isolation.fixed-port.json");
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({ category: "test-isolation", scan_type: "regex" });
});

test("while learning is paused, turns make no lesson and no proposal", { tags: "slow" }, async () => {
  const { workspace } = clocked();
  await workspace.store.append({
    runs: batch("b", 6, 0, { error_message: "EADDRINUSE", tests_passed: false }),
    spans: [1, 2, 3].map((n) => agent("deployer", { trace: `t${n}`, status: "error", status_message: "timed out" })),
  });
  const madeByTurns = async () => {
    for (const cadence of CADENCES) expect((await runCadence(workspace, cadence)).status).toBe("done");
    const origins = new Set(listProposals(workspace).map(({ origin }) => origin));
    return [lessonsOf(workspace.journal).all().length > 0, [...origins].sort()];
  };
  pause(workspace);
  expect(await madeByTurns()).toEqual([false, []]);
  resume(workspace);
  expect(await madeByTurns()).toEqual([true, ["cadence", "learn"]]);
});

test("every rule's pattern is RE2, and matches the examples that go with it", async () => {
  const { store } = scratchWorkspace();
  const cases = [...TRUTHSAYER_RULES, ...OATHKEEPER_PHRASES].flatMap(({ pattern, should_match, should_not_match }) =>
    [...should_match, ...should_not_match].map((text) => ({
      pattern: `${pattern.ignoreCase ? "(?i)" : ""}${pattern.source}`,
      text,
      matches: should_match.includes(text),
    })),
  );
  const rows = await store.query(
    "select *, regexp_matches(text, pattern) as matches from (select unnest($patterns) as pattern, unnest($texts) as text)",
    { patterns: cases.map(({ pattern }) => pattern), texts: cases.map(({ text }) => text) },
  );
  expect(rows).toEqual(cases);
});
