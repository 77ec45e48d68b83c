import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { spanloop, spanloopJson } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  [["stats", "--wrong"], "Error: unknown option '--wrong'. See `spanloop stats --help`.\n"],
  [["compare"], "Error: missing required argument 'first'. See `spanloop compare --help`.\n"],
  [["stat"], "Error: unknown command 'stat'. Did you mean stats?\n"],
  [["tree", "--limit", "x"], "Error: option '--limit <count>' argument 'x' is invalid. Give a whole number.\n"],
])("%j is one line that says what to do next", async (words, stderr) => {
  expect(await spanloop(scratch(), words)).toMatchObject({ code: 1, stdout: "", stderr });
});

test("reading prints one JSON value and leaves an empty folder empty", { tags: "slow" }, async () => {
  const cwd = scratch();
  for (const command of ["status", "runs", "lessons", "proposals", "review", "report"])
    expect(await spanloopJson(cwd, [command])).toBeTypeOf("object");
  expect(readdirSync(cwd)).toEqual([]);
});

test("--tag, --limit and --since mean the same for runs as elsewhere, and no lessons names the next step", {
  tags: "slow",
}, async () => {
  const records = [1, 2, 3].map((day) => ({
    id: `r${day}`,
    task: "Fix it",
    outcome: "success",
    timestamp: `2026-03-0${day}`,
  }));
  const cwd = scratch({ "runs.jsonl": records.map((record) => JSON.stringify(record)).join("\n") });
  await spanloopJson(cwd, ["ingest", "runs.jsonl", "--tags", "a", "--tag", "b"]);
  expect(
    await spanloopJson(cwd, ["runs", "list", "--until", "2026-03-03", "--since", "2026-03-01", "--limit", "1"]),
  ).toMatchObject([{ id: "r2", tags: ["a", "b"] }]);
  expect(await spanloop(cwd, ["insights", "--json"])).toMatchObject({
    stdout: "[]\n",
    stderr: expect.stringContaining("spanloop analyze"),
  });
});

test("the start of a lesson's id is enough", async () => {
  const cwd = scratch();
  const { id } = await spanloopJson(cwd, ["lessons", "add", "Run migrations against a copy first."]);
  expect(await spanloopJson(cwd, ["lessons", "pin", id.slice(0, 11)])).toMatchObject({ id, pinned: true });
});
