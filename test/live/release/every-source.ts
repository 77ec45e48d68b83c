// A small project with an input of every format, and enough history to learn from.
import { loopDb } from "../../support/loop-db.ts";
import { otlpRequest, otlpSpan, spanId, toProtobuf } from "../../support/otlp.ts";
import { jsonl, subagent, Transcript } from "../../support/transcripts.ts";

export const traceId = (number: number) => number.toString(16).padStart(32, "a");

/** A lead that has a coder and then a reviewer work. The coder of every twentieth trace fails. */
function teamTrace(number: number, day = "2026-03-01") {
  const call = (id: number, parent: number | null, second: number, attributes: object, status: object = { code: 1 }) =>
    otlpSpan(id, {
      traceId: traceId(number),
      parentSpanId: parent ? spanId(parent) : "",
      startTimeUnixNano: `${Date.parse(day) + number * 60_000 + second * 1000}000000`,
      endTimeUnixNano: `${Date.parse(day) + number * 60_000 + (parent ? second + 1 : 9) * 1000}000000`,
      status,
      attributes: Object.entries(attributes).map(([key, value]) => ({
        key,
        value: typeof value === "number" ? { intValue: value } : { stringValue: value },
      })),
    });
  const named = (operation: string, key: string) => (name: string) => ({
    "gen_ai.operation.name": operation,
    [`gen_ai.${key}`]: name,
  });
  const [agent, tool] = [named("invoke_agent", "agent.name"), named("execute_tool", "tool.name")];
  const usage = { "gen_ai.usage.input_tokens": 100 + number, "gen_ai.usage.output_tokens": 7 };
  return [
    call(1, null, 0, { ...agent("lead"), "agent.task": `\ufeffMend the "café" page, part ${number}` }),
    call(2, 1, 1, agent("coder"), number % 20 === 0 ? { code: 2, message: "timed out after 30 s" } : undefined),
    call(3, 2, 1, { ...named("chat", "request.model")("small-1"), ...usage }),
    call(4, 2, 2, tool("edit_file")),
    call(5, 2, 3, tool("run_tests")),
    call(6, 1, 5, agent("reviewer")),
  ];
}

const teamTraces = (first: number, count: number, day?: string) =>
  otlpRequest(...Array.from({ length: count }, (_, place) => teamTrace(first + place, day)).flat());

const session = (id: string, second: number) =>
  new Transcript(id, {}, second)
    .user("Fix the login")
    .fails("npm test", "Missing script: test")
    .edits("src/login.ts")
    .passes("npm run test:unit");

const CODEX_ROWS = [
  ["session_meta", { id: "codex-1", cwd: "/repo" }],
  ["event_msg", { type: "user_message", message: "Fix the timer" }],
  ["response_item", { type: "function_call", call_id: "k1", name: "exec_command", arguments: '{"cmd": "make test"}' }],
  ["response_item", { type: "function_call_output", call_id: "k1", output: "Process exited with code 0" }],
].map(([type, payload], second) => ({ timestamp: `2026-03-01T00:00:0${second}Z`, type, payload }));

const JAEGER_TRACE = {
  traceID: "abc",
  processes: { p1: { serviceName: "billing", tags: [] } },
  spans: [
    { traceID: "abc", spanID: "1", operationName: "fetch", startTime: 1772323200e6, duration: 15, processID: "p1" },
  ],
};

const spanYaml = (rest = "") =>
  `trace_id: release\nspan_id: publish\noperation_name: publisher\nstart_time: "2026-03-01T10:00:00Z"\n${rest}`;

const record = (id: string, fields: object = {}) => ({
  id,
  task: `Migrate the table of ${id}`,
  outcome: "success",
  timestamp: "2026-03-02T10:00:00Z",
  ...fields,
});

/** What `prune` takes away again. */
export const ANCIENT = {
  "ancient/traces.json": JSON.stringify(teamTraces(100, 2, "2001-01-01")),
  "ancient/runs.jsonl": jsonl([record("ancient", { timestamp: "2001-01-01T00:00:00Z" })]),
};

export const compactedFiles = async () => ({
  "compacted/traces.json": JSON.stringify(teamTraces(1, 12)),
  "compacted/traces.binpb": toProtobuf(teamTraces(13, 12)),
  "compacted/half.json": JSON.stringify(otlpRequest(...teamTrace(30).slice(0, 3))),
  "compacted/jaeger.json": JSON.stringify({ data: [JAEGER_TRACE] }),
  "compacted/session-1.jsonl": session("session-1", 0).call("Task", { subagent_type: "Explore" }, "Found it.", {
    details: { agentId: "helper" },
  }).text,
  "compacted/helper.jsonl": subagent("helper", "session-1", 7).user("Find the login").passes("ls").text,
  "compacted/session-2.jsonl": session("session-2", 60).text,
  "compacted/codex.jsonl": jsonl(CODEX_ROWS),
  "compacted/span.yaml": spanYaml(),
  "compacted/queue.jsonl": jsonl([
    { timestamp: "2026-03-01T10:00:00Z", event_type: "agent:spawn", span_id: "queued", payload: {} },
  ]),
  "compacted/loop.db": await loopDb({ id: "from-loop", tags: '["old"]' }),
  "compacted/model-1.baseline.json": JSON.stringify({
    total_instances: 2,
    resolved_ids: ["a__b-1"],
    unresolved_ids: ["a__b-2"],
  }),
  "compacted/runs.jsonl": jsonl([
    record("users", { outcome: "failure", error_message: "no such column", tools_used: ["edit", "test"] }),
    record("users", { tags: ["database"], cost_usd: 0.25, metadata: { ticket: 7 }, unknown_field: true }),
    record("traced", { trace_id: traceId(3), outcome: "partial" }),
  ]),
});

/** These stay in hot/. They add to a compacted trace, and revise a compacted span. */
export const HOT = {
  "hot/traces.json": JSON.stringify(otlpRequest(...teamTrace(30).slice(3), ...teamTrace(31))),
  "hot/span.yaml": spanYaml('end_time: "2026-03-01T10:00:02Z"\nstatus: OK\n'),
  "hot/runs.jsonl": jsonl([record("orders")]),
};

/** A trace as Braintrust's API gives it. */
export const BRAINTRUST_ROWS = [
  { span_id: "fetched", span_parents: null, span_attributes: { name: "session", type: "task" }, input: "Tidy up" },
  { span_id: "ls", span_parents: ["fetched"], span_attributes: { name: "Bash", type: "tool" } },
].map((row) => ({ ...row, id: row.span_id, root_span_id: "fetched", metrics: { start: 1772323200, end: 1772323201 } }));
