import { ROOT_CONTEXT, type Span, SpanStatusCode, trace } from "@opentelemetry/api";
import { core, resources, tracing } from "@opentelemetry/sdk-node";
import { agentAttributes } from "../../../src/sdk/agent-attributes.ts";

const START_MS = Date.parse("2026-03-01T00:00:00Z");

/**
 * What the SDK records of a three-tier team, with some failures and forbidden spawns. The runs are interleaved, so
 * that any part of the list holds a part of each trace.
 */
export function teamSpans(runs: number, prompt = "Say naïve 😀") {
  const recorded = new tracing.InMemorySpanExporter();
  const tracer = new tracing.BasicTracerProvider({
    resource: resources.resourceFromAttributes({ "service.name": "team" }),
    spanProcessors: [new tracing.SimpleSpanProcessor(recorded)],
  }).getTracer("team", "1.0");

  for (let run = 0; run < runs; run++) {
    let step = 0;
    const call = (name: string, attributes: object, parent?: Span, fails = false) => {
      const startTime = START_MS + ++step * 1000 + run;
      const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
      const links = parent ? [{ context: parent.spanContext(), attributes: { why: "asked" } }] : [];
      const span = tracer.startSpan(name, { startTime, links, attributes: { ...attributes } }, context);
      span.addEvent("started", { share: 0.25, tags: ["a", "b"] }, startTime);
      span.setStatus(fails ? { code: SpanStatusCode.ERROR, message: "timed out" } : { code: SpanStatusCode.OK });
      span.end(START_MS + 60_000 - step * 1000 + run * 37);
      return span;
    };
    const agent = (name: string, tier: string, parent?: Span, fails = false) =>
      call(`invoke_agent ${name}`, agentAttributes({ name, tier, task: `Ship part ${run}` }), parent, fails);
    const tool = (name: string) => ({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name });

    const planner = agent("planner", "strategic");
    const lead = agent("lead", "tactical", planner);
    const coder = agent("coder", "operational", lead);
    const usage = { "gen_ai.usage.input_tokens": 100 + run, "gen_ai.usage.output_tokens": 20 };
    call("chat", { "gen_ai.operation.name": "chat", "gen_ai.request.model": "small", prompt, ...usage }, coder);
    call("execute_tool edit", tool("edit"), coder);
    call("execute_tool test", tool("test"), coder, run % 4 === 0);
    agent("tester", "operational", run % 5 === 0 ? planner : lead, run % 3 === 0);
  }
  return recorded.getFinishedSpans().toSorted((a, b) => millisecondsOf(a) - millisecondsOf(b));
}

const millisecondsOf = (span: tracing.ReadableSpan) => core.hrTimeToMilliseconds(span.startTime);

/** Sends one request. It throws unless the spans were accepted. */
export async function send(exporter: tracing.SpanExporter, spans: tracing.ReadableSpan[]) {
  const { code, error } = await new Promise<core.ExportResult>((resolve) => exporter.export(spans, resolve));
  await exporter.shutdown();
  if (code !== core.ExportResultCode.SUCCESS) throw error;
}
