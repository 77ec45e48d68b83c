import { meaningOf } from "../../../learning/text/meaning.ts";
import { coverage, likeness, type TextVector } from "../../../learning/text/score.ts";
import { drawsOf } from "../../../learning/trials/draws.ts";
import type { PatternThresholds } from "../../../model/settings/learning.ts";
import { ratio, sum } from "../../../statistics/summaries.ts";
import { wilsonInterval } from "../../../statistics/wilson.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { integer, plural } from "../../../text/format.ts";
import type { Episode } from "../episodes.ts";
import { type Advice, adviceOf } from "./advice.ts";
import { type Finding, findingInCalls } from "./by-calls.ts";
import { declaredFinding, recordedFinding } from "./by-record.ts";

/** The later sessions that one lesson was relevant to, by what they did. */
export interface LessonUse {
  id: string;
  text: string;
  applied_in: string[];
  missed_in: string[];
  unknown: number;
}

export interface Application {
  /** applied / (applied + missed). Null when no case could be seen. */
  rate: number | null;
  interval: [number, number] | null;
  applied: number;
  missed: number;
  unknown: number;
  /** Those seen to be applied or missed, the most missed first. */
  lessons: LessonUse[];
  reasoning: string;
}

const LEAST_RELEVANCE = 0.4;
const MOST_EPISODES = 1000;

/** Counts each pair of a lesson and a later episode that it bears on. That a lesson was shown counts for nothing. */
export async function applicationIn(workspace: Workspace, episodes: readonly Episode[]): Promise<Application> {
  const { patterns } = workspace.project.settings.learning;
  const occasions = episodes.slice(-MOST_EPISODES).map((episode) => ({
    episode,
    task: meaningOf(episode.intent?.slice(0, 500) ?? ""),
    withheld: drawsOf(workspace.journal, episode.id).flatMap((draw) => (draw.is_withheld ? [draw.lesson_id] : [])),
  }));
  const uses = (await adviceOf(workspace)).map((advice): LessonUse => {
    const findings = occasions
      .filter(({ episode }) => episode.start >= advice.since && episode.id !== advice.source)
      // A run from which a trial kept the lesson, or all lessons, had no chance to apply it.
      .filter(({ withheld }) => !withheld.some((id) => id === null || id === advice.id || advice.aliases.includes(id)))
      .map(({ episode, task }) => ({ id: episode.id, finding: findingOf(advice, episode, task, patterns) }));
    const where = (wanted: Finding): string[] => findings.flatMap(({ id, finding }) => (finding === wanted ? id : []));
    const { id, text } = advice;
    return { id, text, applied_in: where("applied"), missed_in: where("missed"), unknown: where("unknown").length };
  });
  const applied = sum(uses.map(({ applied_in }) => applied_in.length));
  const missed = sum(uses.map(({ missed_in }) => missed_in.length));
  const unknown = sum(uses.map((use) => use.unknown));
  return {
    rate: ratio(applied, applied + missed),
    interval: wilsonInterval(applied, applied + missed),
    applied,
    missed,
    unknown,
    lessons: uses
      .filter(({ applied_in, missed_in }) => applied_in.length + missed_in.length > 0)
      .sort((a, b) => b.missed_in.length - a.missed_in.length),
    reasoning: `An earlier learning was relevant ${plural(applied + missed + unknown, "time")}: ${integer(applied)} applied, ${integer(missed)} missed, ${integer(unknown)} unknown.`,
  };
}

function findingOf(advice: Advice, episode: Episode, task: TextVector, thresholds: PatternThresholds): Finding {
  const known = declaredFinding(advice, episode) ?? findingInCalls(advice.subject, episode.calls);
  const callsTellAll = episode.calls.length > 0 && !["text", "correction"].includes(advice.subject.kind);
  if (known !== null || callsTellAll) return known;
  const closeness = Math.max(coverage(advice.meaning, task), ...advice.tasks.map((own) => likeness(own, task)));
  return closeness >= LEAST_RELEVANCE ? recordedFinding(advice, episode, thresholds) : null;
}
