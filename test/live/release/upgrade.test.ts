// A store that an earlier release filled opens whole, and gives today's answers with nothing ingested again.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runProgram } from "../../../src/system/run-program.ts";
import { CLI, spanloop, spanloopJson } from "../../support/cli.ts";
import { otlpRequest, otlpSpan } from "../../support/otlp.ts";
import { dataPath, scratch } from "../../support/scratch.ts";
import { installed } from "../installed.ts";

const marked = (number, parent, operation, name, start) =>
  otlpSpan(number, {
    parentSpanId: parent ? otlpSpan(parent).spanId : "",
    name: `${operation} ${name}`,
    startTimeUnixNano: `${1_772_323_200_000 + start}000000`,
    endTimeUnixNano: `${1_772_323_200_010 + start}000000`,
    attributes: [{ key: "gen_ai.operation.name", value: { stringValue: operation } }],
  });
const FILES = {
  "spanloop.yaml": "agents: { triage: strategic, refunds: operational }",
  "handoff.json": JSON.stringify(
    otlpRequest(
      marked(1, null, "invoke_agent", "triage", 0),
      marked(2, 1, "execute_tool", "transfer_to_refunds", 5),
      marked(3, null, "invoke_agent", "refunds", 20),
    ),
  ),
  "runs.jsonl": '{"id": "r1", "task": "Fix the login", "outcome": "failure", "created_at": "2026-03-01"}\n',
};
const inputs = () => [
  "handoff.json",
  "runs.jsonl",
  ...(process.env.SPANLOOP_DATA
    ? ["langgraph", "openai-agents"].map((name) => dataPath(`live/frameworks/${name}.jsonl.gz`))
    : []),
];
const VIEWS = ["spans", "traces", "agent_calls", "tool_calls", "llm_calls", "spawns", "sequences", "runs"];
const ROWS = `select ${VIEWS.map((view) => `(select [count(*), bit_xor(hash(row))]::varchar from ${view} as row) as ${view}`)}`;

describe.runIf(installed.release).each(installed.release ?? [{}])("a store of $commit", ({ cli }) => {
  async function stores() {
    const [old, fresh] = [scratch(FILES), scratch(FILES)];
    const released = (...args) => execFileSync(process.execPath, [cli, ...args], { cwd: old, encoding: "utf8" });
    released("ingest", ...inputs());
    released("lessons", "add", "Run the linter first.");
    await spanloopJson(fresh, ["ingest", ...inputs()]);
    return { old, released, rows: await spanloopJson(fresh, ["sql", ROWS]) };
  }

  test("gives the rows of a new one, and keeps its lessons", async () => {
    const { old, released, rows } = await stores();
    expect(JSON.parse(released("sql", "from spawns where agent = 'refunds'", "--json"))).toEqual([]);
    expect(await spanloopJson(old, ["sql", ROWS])).toEqual(rows);
    expect(await spanloopJson(old, ["sql", "select text from lessons"])).toEqual([{ text: "Run the linter first." }]);
    expect((await spanloop(old, ["check"])).stdout).toContain("triage → refunds (handoff)");
  });

  test("can be ingested into another, and so can its export", async () => {
    const { old, released, rows } = await stores();
    released("export", "exported");
    for (const folder of [".spanloop", "exported"]) {
      const cwd = scratch(FILES);
      await spanloopJson(cwd, ["ingest", join(old, folder)]);
      expect(await spanloopJson(cwd, ["sql", ROWS]), folder).toEqual(rows);
    }
  });

  test("answers from a read-only disk, and leaves no copy behind", async () => {
    const [{ old, rows }, TMPDIR] = [await stores(), scratch()];
    const readOnly = ["unshare", "--mount", "sh", "-c", 'mount --bind -o ro .spanloop .spanloop && exec "$@"', "sh"];
    const { stdout, stderr } = await runProgram([...readOnly, process.execPath, CLI, "sql", ROWS, "--json"], {
      cwd: old,
      env: { ...process.env, TMPDIR },
    });
    expect(JSON.parse(stdout || "null"), stderr).toEqual(rows);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});
