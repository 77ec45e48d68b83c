import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ingest } from "../../src/intake/ingest.ts";
import { runProgram } from "../../src/system/run-program.ts";
import { spanloop } from "../support/cli.ts";
import { otlpRequest, otlpSpan, toProtobuf } from "../support/otlp.ts";
import { scratch, scratchWorkspace } from "../support/scratch.ts";
import { scratchReceiver } from "../support/serve.ts";

const text = (...path: string[]) => readFileSync(join(...path), "utf8");

test("the demo prints the four analyses and the rest of the loop for simulated agents, and exits", {
  tags: "slow",
}, async () => {
  const { code, stdout, stderr } = await runProgram([process.execPath, "examples/demo.mjs"], { timeoutMs: 110_000 });
  expect(code, stderr).toBe(0);
  const [, stats, compliance, sequences, tree, learned, injected, approved, refused, judged, waiting] =
    stdout.split(/^== .* \(simulated agents\)$/m);
  for (const word of ["P95", "tester", "publisher"]) expect(stats).toContain(word);
  expect(compliance).toContain("strategic cannot spawn operational");
  expect(sequences).toMatch(/implementer.+tester.+reviewer/);
  expect(tree).toMatch(/planner.+feature-lead.+implementer/s);
  expect(learned).toContain("a process");
  expect(injected).toContain("similar runs");
  expect(approved).toContain("Wrote processes/");
  expect(refused).toContain("may not spawn");
  expect(judged).toMatch(/Drift: +\d/);
  expect(waiting).toContain("Proposals");
});

test("every SQL recipe finds rows in the example team's traces", { tags: "slow" }, async () => {
  const { httpUrl, store } = await scratchReceiver();
  const env = { ...process.env, OTEL_EXPORTER_OTLP_ENDPOINT: httpUrl };
  expect((await runProgram([process.execPath, "examples/agent-team/team.mjs", "--shortcut"], { env })).code).toBe(0);
  for (const name of readdirSync("examples/sql"))
    expect((await store.select(text("examples/sql", name))).rows, name).not.toEqual([]);
  expect(await store.query(text("examples/sql/forbidden-spawns.sql"))).toMatchObject([
    { parent_agent: "planner", agent: "implementer" },
  ]);
});

test("the span.yaml folder is one trace with two allowed spawns", async () => {
  const workspace = scratchWorkspace();
  expect(await ingest(workspace, [resolve("examples/span-yaml")])).toMatchObject({ refused: 0, noted: 0 });
  expect(
    await workspace.store.query("select trace_id, agent, outcome, verdict from agent_calls order by start_time"),
  ).toEqual([
    { trace_id: "release-1.4", agent: "release-manager", outcome: "success", verdict: null },
    { trace_id: "release-1.4", agent: "changelog-writer", outcome: "success", verdict: "allowed" },
    { trace_id: "release-1.4", agent: "publisher", outcome: "failure", verdict: "allowed" },
  ]);
});

test("the GitHub Actions step passes, and fails once the team takes its shortcut", { tags: "slow" }, async () => {
  const { run } = parse(text("examples/github-actions/agent-gate.yml")).jobs.gate.steps.at(-1);
  const args = run
    .replace("npx spanloop ", "")
    .split(" ")
    .map((word: string) => (word.startsWith("examples/") ? resolve(word) : word));
  expect((await spanloop(scratch(), args)).code).toBe(0);
  expect(await spanloop(scratch(), [...args, "--shortcut"])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("::error"),
  });
});

test("ten senders of gzipped protobuf in batches of 512, as a Collector sends", { tags: "slow" }, async () => {
  const { httpUrl, store } = await scratchReceiver();
  const headers = { "content-type": "application/x-protobuf", "content-encoding": "gzip" };
  const answers = await Promise.all(
    Array.from({ length: 10 }, (_, sender) => {
      const spans = Array.from({ length: 512 }, (_, place) => otlpSpan(sender * 512 + place + 1));
      return fetch(`${httpUrl}/v1/traces`, {
        method: "POST",
        headers,
        body: gzipSync(toProtobuf(otlpRequest(...spans))),
      });
    }),
  );
  expect(answers.map(({ status }) => status)).toEqual(Array(10).fill(200));
  expect(await store.query("select count(*) as spans from spans")).toEqual([{ spans: 5120 }]);
});
