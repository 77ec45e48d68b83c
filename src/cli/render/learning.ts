// The pieces that query, analyze, status, patterns, lessons and runs share.
import type { FailureCluster } from "../../learning/failures/clusters.ts";
import type { ListedRun } from "../../learning/list-runs.ts";
import type { Pattern } from "../../learning/patterns/patterns.ts";
import type { Trial } from "../../learning/trials/effects.ts";
import { verdictText } from "../../learning/trials/wording.ts";
import type { Lesson } from "../../model/lesson.ts";
import type { RunOutcome } from "../../model/run.ts";
import { oneLine } from "../../text/escape.ts";
import { duration, integer, interval, moment, percent, plural } from "../../text/format.ts";
import { paint, type Style, table } from "../layout.ts";
import { item } from "./prose.ts";

export const OUTCOME_STYLES: Record<RunOutcome, Style> = {
  success: "green",
  partial: "yellow",
  failure: "red",
  error: "red",
  unknown: "dim",
  cancelled: "dim",
};

type ShownLesson = Lesson & { trial?: Trial | null };

export function lessonItems(lessons: readonly ShownLesson[]): string[] {
  return lessons.map(({ id, text, status, pinned, tags, trial }, place) => {
    const marker = `${place + 1}.`.padStart(String(lessons.length).length + 1);
    const facts = [
      id,
      status !== "active" && status,
      pinned && "pinned",
      trial && `trial: ${verdictText(trial)}`,
      tags.join(", "),
    ]
      .filter(Boolean)
      .join(" · ");
    return `${item(paint("cyan", marker), text)}\n${" ".repeat(marker.length)} ${paint("dim", oneLine(facts, 94))}`;
  });
}

export function lessonDetails({
  id,
  text,
  status,
  pinned,
  origin,
  tags,
  evidence,
  reasoning,
  updated_at,
  trial,
}: ShownLesson): string {
  const { runs, success_rate, baseline_rate, q_value, template, run_ids = [], session_ids = [] } = evidence;
  const figures = [
    plural(runs, "run"),
    evidence.interval && `${percent(success_rate)} success (${interval(evidence.interval)})`,
    typeof baseline_rate === "number" && `${percent(baseline_rate)} otherwise`,
    q_value !== undefined && `q = ${q_value.toPrecision(2)}`,
  ];
  const rows = {
    Lesson: text,
    Id: id,
    Status: `${status}${pinned ? ", pinned" : ""}, as of ${moment(updated_at)} UTC`,
    Why: `${reasoning} (origin: ${origin})`,
    Tags: tags.join(", "),
    Evidence: runs > 0 ? figures.filter(Boolean).join(", ") : "",
    Trial: trial?.reasoning,
    Error: typeof template === "string" ? template : "",
    "Seen in": (run_ids.length > 0 ? run_ids : session_ids).join(", "),
  };
  return Object.entries(rows)
    .flatMap(([label, value]) => (value ? item(paint("bold", label.padEnd(9)), value) : []))
    .join("\n");
}

export function failureItems(clusters: readonly FailureCluster[]): string[] {
  return clusters.map((cluster) => {
    const { runs, recovered_runs, next_steps, tools, agents, trend, last_seen } = cluster;
    const facts = [
      plural(runs, "run"),
      tools[0] ?? (agents.length === 1 && agents[0]),
      recovered_runs > 0 ? `${integer(recovered_runs)} still succeeded` : cluster.failed_runs > 0 && "none succeeded",
      next_steps[0] && `next step ${next_steps[0].tool} (${integer(next_steps[0].runs)})`,
      trend !== "steady" && trend,
      last_seen && `last ${last_seen.slice(0, 10)}`,
    ];
    const wording = cluster.occurrences === 1 ? cluster.example : cluster.template;
    return `${paint("red", "✗")} ${oneLine(wording, 96)}\n  ${paint("dim", oneLine(facts.filter(Boolean).join(" · ")))}`;
  });
}

export function patternsTable(patterns: readonly Pattern[]): string[] {
  const effect = ({ effect }: Pattern): string | null => {
    if (effect === null) return null;
    if (effect.by_definition) return "tied to the outcome by its rule";
    const rates = `${percent(effect.success_rate)} success (${interval(effect.interval)}), ${percent(effect.baseline_rate)} without`;
    return effect.basis === "declared" ? rates : `${rates}, by ${effect.basis} outcomes`;
  };
  const laidOut = table(patterns, [
    { title: "Pattern", cell: ({ name }) => name },
    { title: "Runs", cell: ({ frequency }) => integer(frequency), align: "right" },
    { title: "Impact", cell: ({ impact }) => impact, style: ({ impact }) => (impact === "high" ? "red" : "yellow") },
    { title: "Measured effect", cell: effect, style: ({ effect }) => (effect?.by_definition ? "dim" : undefined) },
  ]);
  return patterns.length === 0 ? [] : [laidOut];
}

export function runsTable(runs: readonly ListedRun[]): string {
  return table(runs, [
    { title: "Time (UTC)", cell: ({ timestamp }) => moment(timestamp) },
    { title: "Run", cell: ({ id, attempt = 1 }) => (attempt > 1 ? `${id} #${attempt}` : id), width: 40 },
    {
      title: "Outcome",
      cell: ({ outcome, notes = [] }) => [outcome, ...new Set(notes.map(({ kind }) => kind))].join(", then "),
      style: ({ outcome }) => OUTCOME_STYLES[outcome],
    },
    {
      title: "Took",
      cell: ({ duration_seconds }) => (duration_seconds === undefined ? null : duration(duration_seconds * 1000)),
      align: "right",
    },
    { title: "Agent", cell: ({ agent }) => agent ?? null, width: 20 },
    { title: "Task", cell: ({ task }) => task || null, width: 50 },
  ]);
}
