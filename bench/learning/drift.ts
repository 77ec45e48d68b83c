import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { meaningOf } from "../../src/learning/text/meaning.ts";
import { likeness } from "../../src/learning/text/score.ts";
import { published } from "../../src/model/schemas/human-policy.ts";
import { mean, sum } from "../../src/statistics/summaries.ts";
import { LABELLED_PROJECTS } from "./support/drift-batches.ts";
import { areaUnderCurve, driftOfTexts, transcriptDrifts } from "./support/drifts.ts";
import { markdownTable } from "./support/markdown.ts";

const THRESHOLD = published.parse({}).thresholds.alert_on_drift_score;

export default async function drift(dataFolder: string): Promise<string> {
  return ["## Drift", await onTranscripts(dataFolder), onLabelledBatches(), onSentencePairs(dataFolder)].join("\n\n");
}

async function onTranscripts(dataFolder: string): Promise<string> {
  const projects = await transcriptDrifts(join(dataFolder, "transcripts"));
  const rows = projects.map(({ name, learnings, own, foreign }) => [
    name,
    learnings,
    ...[own, Math.min(...foreign), mean(foreign) ?? 0].map((score) => score.toFixed(2)),
  ]);
  const [own, foreign] = [projects.map((each) => each.own), projects.flatMap((each) => each.foreign)];
  const head = ["Project", "Learnings", "Own intent", "Nearest other intent", "Mean of other intents"];
  const area = `AUC, ${own.length} own against ${foreign.length} foreign: ${areaUnderCurve(own, foreign).toFixed(2)}`;
  const [kept, swapped] = [projects.map((each) => each.own_goals), projects.flatMap((each) => each.foreign_goals)];
  const ofGoals = `With the project's tasks kept and only the goals swapped: ${mean(kept)?.toFixed(2)} against ${mean(swapped)?.toFixed(2)}, AUC ${areaUnderCurve(kept, swapped).toFixed(2)}`;
  return [markdownTable(head, rows), area, ofGoals].join("\n\n");
}

function onLabelledBatches(): string {
  const scores = LABELLED_PROJECTS.map(({ goals, intents, aligned, drifted }) =>
    [aligned, drifted].map((learnings) => driftOfTexts(learnings, goals, intents)),
  );
  const right = sum(scores.map(([aligned = 0, drifted = 0]) => +(aligned <= THRESHOLD) + +(drifted > THRESHOLD)));
  const rows = scores.map((pair, place) => [
    LABELLED_PROJECTS[place]?.goals[0] ?? "",
    ...pair.map((score) => score.toFixed(2)),
  ]);
  const table = markdownTable(["Model-labelled batches", "Aligned", "Drifted"], rows);
  return `${table}\n\nOn the right side of ${THRESHOLD}: ${right} of ${2 * scores.length}`;
}

function onSentencePairs(dataFolder: string): string {
  const rows = ["dev", "test"].map((part) => {
    const text = gunzipSync(readFileSync(join(dataFolder, "similarity", `sts-${part}.jsonl.gz`))).toString();
    const lines = text.trim().split("\n");
    const pairs: { a: string; b: string; score: number }[] = lines.map((line) => JSON.parse(line));
    const measured = pairs.map(({ a, b }) => likeness(meaningOf(a), meaningOf(b)));
    const scores = pairs.map(({ score }) => score);
    return [part, pairs.length, spearman(measured, scores).toFixed(3)];
  });
  return markdownTable(["Sentence pairs", "Pairs", "Spearman with people's scores"], rows);
}

function spearman(a: number[], b: number[]): number {
  const ranks = (values: number[]): number[] => {
    const sorted = values.toSorted((x, y) => x - y);
    return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value) - values.length + 1) / 2);
  };
  const [x, y] = [ranks(a), ranks(b)];
  const product = (p: number[], q: number[]): number => sum(p.map((value, place) => value * (q[place] ?? 0)));
  return product(x, y) / Math.sqrt(product(x, x) * product(y, y));
}
