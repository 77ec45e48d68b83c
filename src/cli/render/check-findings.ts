// A report of the gate in sentences, shared by its text, GitHub and JUnit forms.
import { agentEntries } from "../../analysis/agents-seen.ts";
import { type CheckReport, isBroken } from "../../analysis/check/check.ts";
import type { Spawn, SpawnPair } from "../../analysis/check/spawns.ts";
import type { JudgedThreshold, Measure } from "../../analysis/check/thresholds.ts";
import type { Unmatched } from "../../analysis/check/unmatched.ts";
import { UNNAMED } from "../../model/span.ts";
import { oneLine } from "../../text/escape.ts";
import { duration, integer, moment, plural } from "../../text/format.ts";
import { NAMING_ADVICE } from "./stats.ts";

export interface Finding {
  level: "failure" | "error" | "warning" | "pass";
  kind: "violation" | "denied" | "unknown" | "unmatched" | "allowed" | "threshold" | "input";
  title: string;
  details: string[];
}

const MEASURES: Record<Measure, string> = {
  compliance: "Tier compliance",
  success_rate: "Success rate",
  p95_ms: "P95",
  validation_rate: "Validation rate",
};

export function findingsOf(report: CheckReport): Finding[] {
  const { violations, compliance, tolerated, strict, unmatched } = report;
  const level = tolerated ? "warning" : "failure";
  const unlisted = compliance.violations - violations.length;
  const finding = (level: Finding["level"], kind: Finding["kind"], title: string, ...details: string[]): Finding => ({
    level,
    kind,
    title: oneLine(title),
    details: details.map((detail) => oneLine(detail)),
  });
  const pairs = (verdict: string): SpawnPair[] => report.spawns.filter((pair) => pair.verdict === verdict);
  return [
    ...violations.map((spawn) =>
      finding(
        level,
        "violation",
        `${arrow(spawn)}${spawn.edge === "handoff" ? " (handoff)" : ""}: ${spawn.rule}`,
        ...evidenceOf(spawn),
      ),
    ),
    ...(unlisted > 0
      ? [finding(level, "violation", `${plural(unlisted, "earlier violation")} not listed; raise --limit`)]
      : []),
    ...report.denied.map((spawn) =>
      finding(
        "failure",
        "denied",
        `${arrow(spawn)}: denied, and ran anyway`,
        `denied by ${spawn.denied_by} at ${moment(spawn.denied_at)} UTC: ${spawn.denied_for}`,
        placeOf(spawn),
      ),
    ),
    ...pairs("unknown").map((pair) =>
      finding(
        strict ? "failure" : "warning",
        "unknown",
        `${arrow(pair)}: ${plural(pair.calls, "spawn")} not judged, as ${whyUnknown(pair)}`,
        ...remedyOf(pair),
      ),
    ),
    ...(unmatched
      ? [
          finding(
            strict ? "failure" : "warning",
            "unmatched",
            "No agent that has a tier was seen",
            ...mismatchOf(unmatched),
          ),
        ]
      : []),
    ...pairs("allowed").map((pair) =>
      finding("pass", "allowed", `${arrow(pair)}: ${pair.rule}`, plural(pair.calls, "spawn")),
    ),
    ...report.thresholds.map((threshold) =>
      finding(
        isBroken(threshold, strict) ? "failure" : threshold.status === "passed" ? "pass" : "warning",
        "threshold",
        thresholdText(threshold),
      ),
    ),
    ...report.errors.map((error) => finding("error", "input", error)),
  ];
}

/** The outcome in one sentence. */
export function conclusionOf(report: CheckReport): string {
  const { status, compliance, thresholds, unmatched } = report;
  if (status === "passed" && compliance.unknown === 0 && unmatched)
    return "Passed, but no agent that has a tier was seen. --strict fails on that. 0 spawns are unknown.";
  if (status === "passed" && compliance.unknown === 0) return "Passed. 0 spawns are unknown.";
  if (status === "passed")
    return `Passed, with ${plural(compliance.unknown, "unknown spawn")}. --strict fails on those.`;
  if (status === "failed") {
    const causes = findingsOf(report).filter(({ level }) => level === "failure");
    if (causes.some(({ kind }) => kind !== "unknown" && kind !== "unmatched")) return "Failed: a rule is broken.";
    const unjudged = unmatched
      ? "no agent that has a tier was seen"
      : `${plural(compliance.unknown, "spawn")} could not be judged`;
    return `Failed: ${unjudged}, and the gate is strict.`;
  }
  if (status === "error") return "Failed: no rule is broken, but the traces may be incomplete.";
  if (compliance.unknown > 0) return "Nothing was judged: the verdict on every spawn is unknown.";
  const advice = thresholds.length > 0 ? "" : ", or set a threshold such as --min-success";
  return `Nothing was judged: no agent spawned another. Check that the traces arrived${advice}.`;
}

/** The YAML that would let the unknown spawns be judged, or nothing. */
export function tierAdvice({ untiered }: CheckReport): string {
  if (untiered.length === 0) return "";
  const entries = agentEntries(untiered).map((entry) => `  ${entry}`);
  const advice =
    "Give these agents a tier in spanloop.yaml, or name a registry with --registry.\nThe tiers here are suggested from depth alone, so check each one:";
  return [advice, "", "agents:", ...entries].join("\n");
}

function arrow({ parent_agent, agent }: Spawn | SpawnPair): string {
  return `${parent_agent ?? "?"} → ${agent}`;
}

function placeOf({ trace_id, span_id, start_time }: Spawn): string {
  return `trace ${trace_id}, span ${span_id}${start_time ? `, ${moment(start_time)} UTC` : ""}`;
}

function evidenceOf(spawn: Spawn): string[] {
  const source = (origin: string | null): string => (origin === "span" ? "its span's agent.tier" : `${origin}`);
  return [
    `${spawn.parent_agent} is ${spawn.parent_tier}, from ${source(spawn.parent_tier_origin)}`,
    `${spawn.agent} is ${spawn.tier}, from ${source(spawn.tier_origin)}`,
    placeOf(spawn),
  ];
}

function whyUnknown({ parent_agent, parent_tier, agent, tier, gap, tool }: SpawnPair): string {
  if (gap === "missing_span") return "a span above is missing or in a cycle";
  if (gap === "no_parent") return `${agent} started in the middle of a run, and no span says who started it`;
  if (gap === "no_agent") return `the tool ${tool} was called, and no agent's span followed`;
  if (agent === UNNAMED || parent_agent === UNNAMED) return "an agent has no name";
  if (parent_tier !== null && tier !== null) return `no rule covers ${parent_tier} spawning ${tier}`;
  if (parent_tier === null && tier === null) return "neither has a tier";
  return `${tier === null ? agent : parent_agent} has no tier`;
}

function remedyOf({ parent_agent, agent, gap, tool, calls, handoffs, trace_id }: SpawnPair): string[] {
  if (gap === null) return agent === UNNAMED || parent_agent === UNNAMED ? [NAMING_ADVICE] : [];
  const remedies = {
    missing_span: "Check that every process exports all its spans, and flushes them before it ends.",
    no_parent:
      handoffs === calls
        ? "Hand over with a transfer_to_<agent> tool or a Command. If code fixes the order, set `handoffs: ignore`."
        : "Run the agent inside its caller's span, with a tracer that passes the context on.",
    no_agent: `Switch tracing on for ${agent}. If the tool starts no agent, add { role: tool, name: ${JSON.stringify(`*${tool}*`)} } under roles.`,
  };
  return [remedies[gap], `as in trace ${trace_id}`];
}

const NAMED_AGENTS = 8;

function mismatchOf({ declared, seen }: Unmatched): string[] {
  const listed = (names: string[]): string =>
    names.slice(0, NAMED_AGENTS).join(", ") +
    (names.length > NAMED_AGENTS ? ` and ${integer(names.length - NAMED_AGENTS)} more` : "");
  return [
    `with a tier: ${listed(declared)}`,
    `seen: ${listed(seen) || "no agent"}`,
    seen.length > 0
      ? "Use these names under `agents:` in spanloop.yaml, or give the agents those in your code."
      : "Check that the traces arrived. If they did, `spanloop stats` suggests which spans to mark as agents.",
  ];
}

function thresholdText({ measure, agent, limit, value, calls, status, proposal_id }: JudgedThreshold): string {
  const isTime = measure === "p95_ms";
  // Close figures get more digits, so that a miss never reads as 95% against 95%.
  const rough = (figure: number): string => (isTime ? duration(figure) : `${Number((figure * 100).toFixed(1))}%`);
  const exact = (figure: number): string =>
    isTime ? `${Number(figure.toFixed(3))} ms` : `${Number((figure * 100).toFixed(5))}%`;
  const show = status === "failed" && rough(value ?? 0) === rough(limit) ? exact : rough;
  const reading = value === null ? "is unknown" : `is ${show(value)} over ${plural(calls, "call")}`;
  const origin = proposal_id === null ? "" : ` by the approved proposal ${proposal_id}`;
  return `${MEASURES[measure]}${agent === null ? "" : ` of ${agent}`} ${reading}; it must be at ${isTime ? "most" : "least"} ${show(limit)}${origin}`;
}
