// What the human's intent means for lessons: constraints are lessons, and goals rank the others.

import { POLICY_FILE } from "../../config/human-policy.ts";
import { stableId } from "../../model/ids.ts";
import type { Lesson } from "../../model/lesson.ts";
import type { HumanPolicy } from "../../model/schemas/human-policy.ts";
import { subjectOf } from "../text/meaning.ts";
import { coverage } from "../text/score.ts";
import { lessonFrom } from "./add.ts";

const LEAST_SHARE_OF_GOAL = 0.3;

/** They are never stored, so they stand and fall with the policy's file. */
export function constraintLessons({ constraints }: HumanPolicy["intent"], now: string): Lesson[] {
  const common = { origin: "policy", status: "active", pinned: true, confidence: 1, decided_by: "user" } as const;
  const reasoning = `It is a constraint in ${POLICY_FILE}.`;
  return [...new Set(constraints)].map((text) =>
    lessonFrom({ ...common, id: stableId("lesson", "constraint", text), text, tags: ["constraint"], reasoning }, now),
  );
}

/** Pinned lessons first, then those that serve the first goal, the second, and so on. Ties keep their order. */
export function rankedByGoals(lessons: readonly Lesson[], { primary_goals }: HumanPolicy["intent"]): Lesson[] {
  if (primary_goals.length === 0) return [...lessons];
  const goals = primary_goals.map(subjectOf);
  const rankOf = ({ text, tags, pinned }: Lesson): number => {
    const subject = subjectOf([text, ...tags].join(" "));
    const served = goals.findIndex((goal) => coverage(goal, subject) >= LEAST_SHARE_OF_GOAL);
    return pinned ? -1 : served < 0 ? goals.length : served;
  };
  return lessons
    .map((lesson) => ({ lesson, rank: rankOf(lesson) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ lesson }) => lesson);
}
