// A plain model of what the views should say, which shares no code with the store.

const rank = (span) => [span.stage, span.end_ns ?? -1n, span.modified_ms ?? 0];

function outranks(a, b) {
  const [left, right] = [rank(a), rank(b)];
  const place = left.findIndex((value, index) => value !== right[index]);
  return place >= 0 && left[place] > right[place];
}

const keyOf = (span) => `${span.trace_id}/${span.span_id}`;
const roleOf = (span) =>
  ({ invoke_agent: "agent", execute_tool: "tool", chat: "llm" })[span.attributes["gen_ai.operation.name"]];
const tokensOf = (span) => span.attributes["gen_ai.usage.input_tokens"];
const outcomeOf = (span) => (span.end_ns === null ? "unknown" : span.status === "error" ? "failure" : "success");
const isFence = (span) => roleOf(span) === "agent" || roleOf(span) === "tool";

function groups(items, keyOfItem) {
  const found = new Map();
  for (const item of items) found.set(keyOfItem(item), [...(found.get(keyOfItem(item)) ?? []), item]);
  return [...found.values()];
}

function percentile(values, level) {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * level;
  return sorted.length
    ? round(sorted[Math.floor(place)] * (1 - (place % 1)) + sorted[Math.ceil(place)] * (place % 1))
    : null;
}

const round = (value) => Math.round(value * 1e6) / 1e6;
const rate = (successes, failures) => (successes + failures ? round(successes / (successes + failures)) : null);

export function expectedViews(revisions, tiers) {
  const best = new Map();
  for (const span of revisions)
    if (!best.has(keyOf(span)) || outranks(span, best.get(keyOf(span)))) best.set(keyOf(span), span);
  const spans = [...best.values()].map((span) => {
    const above = [];
    let [next, end] = [span, "root"];
    while (next.parent_span_id !== null && end === "root") {
      next = best.get(`${span.trace_id}/${next.parent_span_id}`);
      if (!next) return { ...span, above, end: "missing" };
      if (above.includes(next)) end = "loop";
      else above.push(next);
    }
    return { ...span, above, end };
  });
  const parentAgent = (span) => {
    const nearest = span.above.find((ancestor) => roleOf(ancestor) === "agent");
    return nearest?.span_id === span.span_id ? undefined : nearest;
  };
  const nearestTool = (span) => span.above.find((ancestor) => roleOf(ancestor) === "tool");
  const startsDuringToolOfAnotherTop = (span) =>
    spans.some((call) => {
      if (call.trace_id !== span.trace_id || roleOf(call) !== "tool" || call.end === "loop") return false;
      const caller = spans.find((other) => parentAgent(call) && keyOf(other) === keyOf(parentAgent(call)));
      if (!caller || parentAgent(caller) || nearestTool(call) !== nearestTool(span)) return false;
      const isWithin = span.end_ns !== null && call.end_ns !== null && (span.start_ns + span.end_ns) / 2n < call.end_ns;
      return isWithin && call.start_ns < span.start_ns && caller.start_ns < span.start_ns;
    });
  const startsInTheMiddleOfAnotherTop = (span) => {
    const inTrace = spans.filter(
      (other) => other.trace_id === span.trace_id && other.end !== "loop" && other.end_ns !== null,
    );
    const [host] = inTrace
      .filter((top) => roleOf(top) === "agent" && !parentAgent(top) && top.start_ns < span.start_ns)
      .sort((a, b) => Number(b.end_ns - a.end_ns || b.start_ns - a.start_ns));
    if (!host || span.end_ns === null || host.name === span.name) return false;
    const middle = (span.start_ns + span.end_ns) / 2n;
    const waitsForModel = inTrace.some(
      (call) =>
        roleOf(call) === "llm" &&
        parentAgent(call)?.span_id === host.span_id &&
        ((call.start_ns <= span.start_ns && span.start_ns < call.end_ns) ||
          (call.start_ns <= middle && middle <= call.end_ns)),
    );
    const startsLater = span.start_ns - host.start_ns > (host.end_ns - host.start_ns) / 100n;
    return startsLater && middle < host.end_ns && span.end_ns <= host.end_ns && !waitsForModel;
  };
  const order = ["strategic", "tactical", "operational"];
  const verdictOf = (span) => {
    const parent = parentAgent(span);
    if (span.end === "loop") return "unknown";
    if (!parent)
      return span.end === "missing" || startsDuringToolOfAnotherTop(span) || startsInTheMiddleOfAnotherTop(span)
        ? "unknown"
        : null;
    if (!tiers[parent.name] || !tiers[span.name]) return "unknown";
    return [0, 1].includes(order.indexOf(tiers[span.name]) - order.indexOf(tiers[parent.name]))
      ? "allowed"
      : "violation";
  };
  const repeatsUsageBelow = (span) =>
    spans.some((other) => {
      const place = other.above.findIndex((ancestor) => keyOf(ancestor) === keyOf(span));
      if (place < 0 || other.end === "loop" || tokensOf(other) === undefined) return false;
      return roleOf(span) !== "llm" || ![other, ...other.above.slice(0, place)].some(isFence);
    });
  const agents = spans.filter((span) => roleOf(span) === "agent");

  return {
    spans: spans.map((span) => ({ key: keyOf(span), status: span.status })),
    traces: groups(spans, (span) => span.trace_id).map((all) => {
      const depths = all.filter((span) => span.end !== "loop").map((span) => span.above.length + 1);
      const counted = all.filter((span) => tokensOf(span) !== undefined && !repeatsUsageBelow(span));
      return {
        key: all[0].trace_id,
        spans: all.length,
        roots: all.filter((span) => span.parent_span_id === null).length,
        orphans: all.filter((span) => span.end === "missing" && span.above.length === 0).length,
        max_depth: depths.length ? Math.max(...depths) : null,
        input_tokens: counted.length ? counted.reduce((total, span) => total + tokensOf(span), 0) : null,
      };
    }),
    agent_calls: agents.map((span) => ({
      key: keyOf(span),
      outcome: outcomeOf(span),
      parent_agent_span_id: parentAgent(span)?.span_id ?? null,
      depth: span.end === "loop" ? null : span.above.filter((ancestor) => roleOf(ancestor) === "agent").length + 1,
      verdict: verdictOf(span),
    })),
    agent_stats: groups(agents, (span) => span.name).map((all) => {
      const count = (outcome) => all.filter((span) => outcomeOf(span) === outcome).length;
      const durations = all
        .filter((span) => span.end_ns !== null)
        .map((span) => Number(span.end_ns - span.start_ns) / 1e6);
      return {
        key: all[0].name,
        calls: all.length,
        success_rate: rate(count("success"), count("failure")),
        p95_ms: percentile(durations, 0.95),
      };
    }),
    sequences: sequencesOf(spans.filter(isFence), parentAgent),
  };
}

function sequencesOf(calls, parentAgent) {
  const laneOf = (span) => {
    const session = roleOf(span) === "agent" && !parentAgent(span) && span.attributes["session.id"];
    return session || [span.trace_id, parentAgent(span)?.span_id, roleOf(span)].join();
  };
  const occurrences = groups(calls, laneOf).flatMap((lane) => {
    const steps = lane.toSorted((a, b) => Number(a.start_ns - b.start_ns));
    return steps.flatMap((_, start) =>
      [2, 3, 4, 5, 6].filter((n) => start + n <= steps.length).map((n) => steps.slice(start, start + n)),
    );
  });
  const nameOf = (steps) => `${roleOf(steps[0])}s ${steps.map((step) => step.name).join(">")}`;
  return groups(occurrences, nameOf).map((all) => ({
    key: nameOf(all[0]),
    occurrences: all.length,
    traces: new Set(all.map((steps) => steps[0].trace_id)).size,
    success_rate: rate(
      all.filter((steps) => steps.every((step) => outcomeOf(step) === "success")).length,
      all.filter((steps) => steps.some((step) => outcomeOf(step) === "failure")).length,
    ),
  }));
}

export const VIEW_QUERIES = {
  spans: "select trace_id || '/' || span_id as key, status from spans",
  traces: "select trace_id as key, spans, roots, orphans, max_depth, input_tokens from traces",
  agent_calls:
    "select trace_id || '/' || span_id as key, outcome, parent_agent_span_id, depth, verdict from agent_calls",
  agent_stats:
    "select agent as key, calls, round(success_rate, 6) as success_rate, round(p95_ms, 6) as p95_ms from agent_stats",
  sequences:
    "select level || ' ' || array_to_string(steps, '>') as key, occurrences, traces, round(success_rate, 6) as success_rate from sequences",
};
