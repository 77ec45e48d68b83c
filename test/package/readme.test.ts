import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { runProgram } from "../../src/system/run-program.ts";
import { CLI } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

const blocksOf = (page, language) =>
  [...readFileSync(page, "utf8").matchAll(new RegExp(`\`\`\`${language}\n([^\`]*)\`\`\``, "g"))].map(
    ([, block]) => block,
  );

test("the README's commands work in an empty folder, in their order", { tags: "slow" }, async () => {
  const [bin, cwd] = [scratch(), scratch()];
  symlinkSync(CLI, join(bin, "spanloop"));
  const env = { ...process.env, PATH: [bin, dirname(process.execPath), process.env.PATH].join(":") };
  // The npm scripts have tests of their own: the demo's, and this very run.
  const script = blocksOf("README.md", "sh").filter((block) => !block.startsWith("npm "));
  const { code, stdout, stderr } = await runProgram(["bash", "-euo", "pipefail", "-c", script.join("\n")], {
    cwd,
    env,
  });
  expect(code, stderr).toBe(0);
  expect(stdout).toContain("Learnings for");
  expect(stdout).toMatch(/planner +1 /);
});

test("the library's example works", async () => {
  const cwd = scratch({ "runs.jsonl": '{"id": "r1", "task": "Fix the login", "outcome": "success"}' });
  const example = blocksOf("docs/library.md", "js")[0].replace(
    '"spanloop"',
    JSON.stringify(join(dirname(CLI), "index.js")),
  );
  const { code, stdout, stderr } = await runProgram([process.execPath, "--input-type=module", "-e", example], { cwd });
  expect(code, stderr).toBe(0);
  expect(stdout).toContain("Learnings for");
});
