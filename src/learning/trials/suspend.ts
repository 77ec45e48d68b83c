import type { Lesson } from "../../model/lesson.ts";
import type { Workspace } from "../../store/workspace.ts";
import { lessonFrom } from "../lessons/add.ts";
import { lessonsOf } from "../lessons/store.ts";
import { unstoredLessonsOf } from "./draws.ts";
import { type LessonTrial, runsIn, trials } from "./effects.ts";
import { settleHarmAlerts } from "./harm-alerts.ts";

/** Suspends the lessons that their trial shows to harm, and gives those that this call suspended. */
export async function suspendHarmfulLessons(workspace: Workspace): Promise<Lesson[]> {
  const { journal, clock } = workspace;
  const lessons = lessonsOf(journal);
  // A human who brings a suspended lesson back has seen the evidence, so it takes as much again to overrule them.
  const isNews = (trial: LessonTrial): boolean => {
    const earlier = lessons.history(trial.lesson_id).map(({ document }) => document.evidence.suspended_after_runs);
    return earlier.every((runs) => typeof runs !== "number" || runsIn(trial) >= 2 * runs);
  };
  const harmful = (await trials(workspace)).lessons.filter((trial) => trial.verdict === "harms" && isNews(trial));
  if (harmful.length === 0) return [];

  // Clears the alert of a lesson that was brought back, so that its new suspension is raised anew.
  settleHarmAlerts(journal);
  const now = clock().toISOString();
  const unstored = unstoredLessonsOf(journal)
    .all()
    .map((lesson) => lessonFrom({ ...lesson, status: "active", reasoning: "" }, now));
  return lessons.update((current) =>
    harmful.flatMap((trial): Lesson[] => {
      const known = current.get(trial.lesson_id) ?? unstored.find(({ id }) => id === trial.lesson_id);
      if (!known) return [];
      const { decided_by, ...lesson } = known;
      // One that was withdrawn for want of evidence is still given where it holds for a kind of task.
      const isGiven = lesson.status === "active" || (lesson.status === "retired" && decided_by === undefined);
      if (!isGiven || lesson.pinned) return [];
      const evidence = { ...lesson.evidence, suspended_after_runs: runsIn(trial) };
      const reasoning = `A trial suspended it. ${trial.reasoning}`;
      return [{ ...lesson, status: "suspended", evidence, reasoning, updated_at: now }];
    }),
  );
}
