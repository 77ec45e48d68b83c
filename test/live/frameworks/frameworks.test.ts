import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../../../src/analysis/check/check.ts";
import { ingest } from "../../../src/intake/ingest.ts";
import { scratchWorkspace } from "../../support/scratch.ts";
import { installed } from "../installed.ts";
import { VARIANTS } from "../model/scenario.ts";
import { loggedRun, loggedTotals, storedRuns, storedTotals } from "./compare.ts";
import { runTeam } from "./run-team.ts";
import { SETUPS } from "./setups.ts";

describe.for(SETUPS)("$name", (setup) => {
  test.runIf(setup.name in installed).for([
    ["clean", "plain"],
    ["clean", "streaming"],
    ["forbidden", "plain"],
    ["forbidden", "streaming"],
  ] as const)("the %s variant, %s, reads as the model's log tells it", async ([variant, mode]) => {
    const { gate, faults, runs, cwd } = await runTeam(setup, variant, mode);
    expect(faults, gate.stderr).toEqual([]);
    expect(runs, gate.stderr).toHaveLength(VARIANTS[variant].length);
    const report = JSON.parse(gate.stdout);
    expect(report.errors, gate.stderr).toEqual([]);

    const workspace = scratchWorkspace({}, { cwd });
    await ingest(workspace, [join(cwd, "exported")]);
    const expected = runs.map(loggedRun);
    for (const run of expected) setup.gaps?.(run, mode);
    expect(await storedRuns(workspace.store)).toEqual(expected);
    expect(await storedTotals(workspace.store)).toEqual(loggedTotals(runs));

    const unknown = expected.flatMap(({ calls }) => Object.values(calls)).filter((call) => call.edge && !call.parent);
    const violations = variant === "clean" ? [] : ["planner > coder", "planner > writer"];
    expect(report.violations.map(({ parent_agent, agent }) => `${parent_agent} > ${agent}`)).toEqual(violations);
    expect(report.compliance.unknown).toBe(unknown.length);
    expect(gate.code).toBe(violations.length + unknown.length > 0 ? 2 : 0);
    if (unknown.length === 0) return;

    // The gate fails closed on the spans that the cancelled run lost, and passes the runs before it.
    const [{ timestamp }] = await workspace.store.query("select max(timestamp) as timestamp from runs");
    expect(await check(workspace, { strict: true, until: new Date(timestamp) })).toMatchObject({ status: "passed" });
  });
});
