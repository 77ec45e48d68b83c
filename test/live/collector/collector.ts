import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { scratch } from "../../support/scratch.ts";
import { installed } from "../installed.ts";

/** Where every config in collector-config/ listens. */
export const COLLECTOR = { httpUrl: "http://localhost:4318", grpcUrl: "http://localhost:4317" };

export const PATIENCE = { timeout: 90_000, interval: 200 };

/** Runs a file of collector-config/ as it is, but for the Collector's own metrics and any `settings`. */
export async function startCollector(config: string, env: Record<string, string> = {}, settings: string[] = []) {
  const cwd = scratch();
  const flags = ["service.telemetry.metrics.level=none", ...settings].flatMap((setting) => ["--set", setting]);
  const child = spawn(installed.collector.otelcol, ["--config", resolve("collector-config", config), ...flags], {
    cwd,
    env: { HOME: cwd, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "close");
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log += text;
  });
  onTestFailed(() => console.error(log.slice(-10_000)));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });

  await expect.poll(() => child.exitCode !== null || log.includes("Everything is ready"), PATIENCE).toBe(true);
  expect(child.exitCode).toBeNull();
  expect(log).not.toMatch(/deprecated/i);
  return {
    cwd,
    /** Waits for a line that the Collector logs while or after `action` runs. */
    async logs(line: RegExp, action: () => Promise<unknown>) {
      const start = log.length;
      await action();
      await expect.poll(() => log.slice(start), PATIENCE).toMatch(line);
    },
    async stop() {
      child.kill("SIGTERM");
      expect(await exited).toEqual([0, null]);
    },
  };
}
