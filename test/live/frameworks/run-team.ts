import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { runProgram } from "../../../src/system/run-program.ts";
import { CLI } from "../../support/cli.ts";
import { scratch } from "../../support/scratch.ts";
import { installed, keep } from "../installed.ts";
import { TIERS, VARIANTS } from "../model/scenario.ts";
import { startModel } from "../model/server.ts";
import { folderOf, type Setup } from "./setups.ts";

const DRIVERS = { javascript: "drivers/drive.mjs", python: "drivers/drive.py" };

/** Runs a team under `check --strict`. The gate's store is gone when it ends, so the command exports it first. */
export async function runTeam(setup: Setup, variant: keyof typeof VARIANTS, mode: "plain" | "streaming") {
  const { folder, interpreter } = installed[setup.name];
  const [cwd, home] = [scratch({ "spanloop.yaml": JSON.stringify({ agents: TIERS }) }), scratch()];
  cpSync(folderOf(setup), cwd, { recursive: true, filter: (path) => basename(path) !== "node_modules" });
  if (setup.language === "javascript") symlinkSync(join(folder, "node_modules"), join(cwd, "node_modules"));
  const model = await startModel(VARIANTS[variant]);
  const team = [interpreter, fileURLToPath(new URL(DRIVERS[setup.language], import.meta.url)), model.url, mode];
  const thenExport = ["sh", "-c", '"$@" >&2 && "$NODE" "$CLI" export exported >&2', "sh"];
  const gate = await runProgram([process.execPath, CLI, "--json", "check", "--strict", "--", ...thenExport, ...team], {
    cwd,
    timeoutMs: 240_000,
    env: {
      PATH: "/usr/bin:/bin",
      HOME: home,
      TMPDIR: home,
      NODE: process.execPath,
      CLI,
      DO_NOT_TRACK: "1",
      OPENAI_API_KEY: "dummy",
      OPENAI_BASE_URL: `${model.url}/v1`,
      ...setup.env,
    },
  }).finally(model.close);
  const result = { gate, faults: model.faults, runs: model.runs() };
  if (keep) {
    const kept = join(keep, `${setup.name}.${variant}.${mode}`);
    rmSync(kept, { recursive: true, force: true });
    mkdirSync(kept, { recursive: true });
    writeFileSync(join(kept, "result.json"), JSON.stringify(result, null, 2));
    await runProgram(["cp", "-r", join(cwd, "exported"), kept]);
  }
  return { ...result, cwd };
}
