import { describe, expect, test } from "vitest";
import { installed } from "../installed.ts";
import { VARIANTS } from "../model/scenario.ts";
import { runTeam } from "./run-team.ts";
import { SETUPS } from "./setups.ts";

describe.for(SETUPS)("$name", (setup) => {
  test.runIf(setup.name in installed).for([
    ["clean", "plain"],
    ["clean", "streaming"],
    ["forbidden", "plain"],
    ["forbidden", "streaming"],
  ] as const)("the %s variant, %s, reads as the model's log tells it", async ([variant, mode]) => {
    const { gate, faults, runs } = await runTeam(setup, variant, mode);
    expect(faults, gate.stderr).toEqual([]);
    expect(runs, gate.stderr).toHaveLength(VARIANTS[variant].length);
    expect(JSON.parse(gate.stdout).errors, gate.stderr).toEqual([]);
  });
});
