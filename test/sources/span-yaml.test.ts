import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Stage } from "../../src/model/span.ts";
import { publishedSchemas } from "../support/published-schemas.ts";
import { jsonl, read } from "../support/read.ts";
import { scratch } from "../support/scratch.ts";

const ns = (time: string) => BigInt(Date.parse(`2026-03-01T${time}Z`)) * 1_000_000n;

/** The layout of meta-agentic-loop's scripts, which paste text in as it is. */
function pasted(task: string, message: string) {
  return [
    "# OpenTelemetry-Compatible Span (Pending)",
    'trace_id: "t"\nspan_id: "s"\nparent_span_id: "null"\noperation_name: "coder"',
    `task_description: |\n  ${task}\n`,
    '# Timing\nstart_time: "2026-03-01T10:00:00Z"\n',
    '# Attributes\nattributes:\n  agent.tier: "operational"\n',
    `duration_ms: 2000\nstatus:\n  code: "ERROR"\n  message: |\n    ${message}\n---\n`,
  ].join("\n");
}

test("an id and a name are a span, pending in a trace of its own", async () => {
  const { spans } = await read("span.yaml", "span_id: first try\nname: planner\n");
  expect(spans).toMatchObject([
    { trace_id: "first try", trace_is_inferred: true, name: "planner", stage: Stage.pending },
  ]);
});

test.each(["0012", "1e5", "0x1F", "1.50", "12345678901234567890", "True", ".inf", "42"])(
  "the id %s stays as written",
  async (id) => {
    const { spans } = await read("a.yaml", `span_id: ${id}\ntrace_id: ${id}\nparent_span_id: ${id}\nname: a\n`);
    expect(spans).toMatchObject([{ span_id: id, trace_id: id, parent_span_id: id }]);
  },
);

test("a file typed by hand reads like a clean one", async () => {
  const text =
    "Span-ID: a\nAgent: coder\nStart Time: 1 Mar 2026 10:00\nduration_ms: '1500'\nStatus: Failed\ntier: tactical\nattributes:\n  task: { type: fix }\n  retries: 2\n";
  const { spans } = await read("a.yml", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect(spans).toMatchObject([
    {
      span_id: "a",
      name: "coder",
      start_ns: ns("10:00:00"),
      end_ns: ns("10:00:01.5"),
      status: "error",
      stage: Stage.finished,
      attributes: { "agent.tier": "tactical", "task.type": "fix", retries: 2 },
    },
  ]);
});

test("an agent beside a name is the agent, and a mapping of that name holds attributes", async () => {
  const { spans } = await read(
    "a.yaml",
    "- { span_id: a, name: step, agent: coder }\n- { span_id: b, name: step, agent: { tier: x } }\n",
  );
  expect(spans.map(({ attributes }) => attributes)).toEqual([{ "gen_ai.agent.name": "coder" }, { "agent.tier": "x" }]);
});

test("nanoseconds keep every digit", async () => {
  const { spans } = await read("a.yaml", "span_id: a\nname: a\nstart_time_unix_nano: 1772359200000000001\n");
  expect(spans[0]?.start_ns).toBe(1772359200000000001n);
});

test("a bad span in a list or a stream is named by its line, and the others are kept", async () => {
  const text =
    "- span_id: a\n  name: a\n- span_id: b\n  name: b\n  status: great\n---\nspan_id: c\n---\nspan_id: d\nname: d\nend_time: soon\n---\nspan_id: [\n";
  const { spans, refusals } = await read("a.yaml", text);
  expect(spans.map(({ span_id }) => span_id)).toEqual(["a"]);
  expect(refusals).toEqual([
    'a.yaml line 5: status.code "great" is not one of OK, ERROR, UNSET',
    "a.yaml line 7: operation_name is missing",
    expect.stringContaining('line 11: end_time "soon" is not a time'),
    expect.stringMatching(/line 1[34]: not valid YAML/),
  ]);
});

test("pasted text of any shape is recovered whole", async () => {
  const line = fc.constantFrom(
    "plain",
    "Goal: x",
    "- item",
    "---",
    "status:",
    'span_id: "evil"',
    "",
    "# Timing",
    '"a" \\n $&',
    "  indented",
  );
  const text = fc.array(line, { maxLength: 5 }).map((lines) => ["First", ...lines, "last"].join("\n"));
  const cwd = scratch();
  await fc.assert(
    fc.asyncProperty(text, text, async (task, message) => {
      const { spans } = await read("s.yaml", pasted(task, message), cwd);
      expect(spans).toMatchObject([
        { span_id: "s", parent_span_id: null, start_ns: ns("10:00:00"), status_message: message },
      ]);
      expect(spans[0]?.attributes).toEqual({ "agent.tier": "operational", task_description: task });
    }),
    { seed: 4, numRuns: 50 },
  );
});

test("a stub with quotes in its message is read, and claims no trace, start or task", async () => {
  const stub =
    '---\n# OpenTelemetry-Compatible Span (Orphan)\ntrace_id: "unknown"\nspan_id: "s"\noperation_name: "unknown"\ntask_description: "none"\nstart_time: "unknown"\nstatus:\n  code: "ERROR"\n  message: "no "b.ts"\nin C:\\x"\nattributes:\n  note: "n"\n---\n';
  const { spans } = await read("s.yaml", stub);
  expect(spans).toMatchObject([
    { stage: Stage.stub, trace_is_inferred: true, start_ns: null, status_message: 'no "b.ts"\nin C:\\x' },
  ]);
  expect(spans[0]?.attributes).toEqual({ note: "n" });
});

test("the queue gives each span the stage that its events reach", async () => {
  const event = (type: string, span_id: string, second: number, payload = {}) => ({
    timestamp: `2026-03-01T10:00:0${second}Z`,
    event_type: `agent:${type}`,
    span_id,
    payload: { trace_id: "t", operation: "coder", ...payload },
  });
  const events = [
    event("spawn", "a", 0),
    event("spawn", "b", 1, { parent_span_id: "a" }),
    event("error", "b", 3, { duration_ms: 3000 }),
    event("complete", "c", 4),
    event("heartbeat", "d", 5),
  ];
  expect((await read("queue.jsonl", jsonl(...events))).spans).toMatchObject([
    { span_id: "b", parent_span_id: "a", stage: Stage.reported, status: "error", stated_duration_ms: 3000 },
    { span_id: "c", stage: Stage.stub, start_ns: null },
    { span_id: "a", stage: Stage.announced, end_ns: null },
  ]);
});

test("fuzz: a file cut or scrambled anywhere gives a span or a refusal with a line", { tags: "slow" }, async () => {
  const whole = pasted("Fix it", "Done");
  const cwd = scratch();
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 60, max: whole.length }),
      fc.nat(80),
      fc.constantFrom("", ": ", "*a", "&a [*a]", "\t", '"', "\n- ", "!!binary "),
      async (place, length, noise) => {
        const { spans, refusals } = await read(
          "s.yaml",
          whole.slice(0, place) + noise + whole.slice(place + length),
          cwd,
        );
        expect(spans.length + refusals.length).toBeGreaterThan(0);
        for (const refusal of refusals) expect(refusal).toMatch(/^s.yaml line \d+: /);
      },
    ),
    { seed: 5, numRuns: 200 },
  );
});

test("the published schema takes a span and wants its id", async () => {
  const validate = new Ajv2020({ strict: false }).compile(
    JSON.parse((await publishedSchemas()).get("span.schema.json") ?? ""),
  );
  expect(validate(parse(pasted("Fix it", "Done").replace(/---\n$/, "")))).toBe(true);
  expect(validate({ operation_name: "coder" })).toBe(false);
});
