import { MEASURED_ORIGINS } from "../../../learning/lessons/add.ts";
import { lessonsOf } from "../../../learning/lessons/store.ts";
import { retrospectionsOf } from "../../../learning/retrospection/store.ts";
import { meaningOf } from "../../../learning/text/meaning.ts";
import type { TextVector } from "../../../learning/text/score.ts";
import type { Lesson } from "../../../model/lesson.ts";
import type { Subject } from "../../../model/schemas/retrospection.ts";
import { groupBy } from "../../../statistics/summaries.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { inOrder } from "../episodes.ts";

/** Something learned, in a form that later work can be held against. */
export interface Advice extends Pick<Lesson, "id" | "aliases" | "text" | "evidence"> {
  meaning: TextVector;
  subject: Subject;
  /** When it was first known, in milliseconds, and from which session. */
  since: number;
  source: string | null;
  /** The tasks that it was learned on. */
  tasks: TextVector[];
}

const MOST_TASKS = 10;

/** Every lesson that stands, and every learning that never became one, as while learning was paused. */
export async function adviceOf(workspace: Workspace): Promise<Advice[]> {
  const lessons = lessonsOf(workspace.journal).all();
  const byId = new Map(lessons.flatMap((lesson) => [...lesson.aliases, lesson.id].map((id) => [id, lesson])));
  const sightings = groupBy(
    inOrder(retrospectionsOf(workspace.journal).all()).flatMap((session) =>
      session.learnings.map((learning) => ({ learning, session })),
    ),
    ({ learning }) => byId.get(learning.id)?.id ?? learning.id,
  );
  const taskOfRun = await tasksOfEvidence(workspace, lessons);
  return [...new Set([...lessons.map(({ id }) => id), ...sightings.keys()])].flatMap((id): Advice[] => {
    const lesson = byId.get(id);
    // A measured lesson is retired once the runs cease to show its fault, which is just when it has been followed.
    const hasEnded = lesson?.status === "retired" && (lesson.decided_by || !MEASURED_ORIGINS.includes(lesson.origin));
    if (hasEnded || lesson?.status === "suspended") return [];
    const seen = sightings.get(id) ?? [];
    const [first] = seen;
    const { text = first?.learning.insight ?? "", aliases = [], evidence = { runs: seen.length } } = lesson ?? {};
    const tasks = [
      ...seen.map(({ session }) => session.intent),
      ...(evidence.run_ids ?? []).map((run) => taskOfRun.get(run)),
    ];
    return [
      {
        id,
        aliases,
        text,
        evidence,
        meaning: meaningOf(text),
        subject: first?.learning.subject ?? { kind: "text" },
        since: Date.parse(first?.learning.evidence.at(-1)?.at ?? first?.session.timestamp ?? lesson?.created_at ?? ""),
        source: first?.session.id ?? null,
        tasks: tasks.slice(0, MOST_TASKS).flatMap((task) => (task ? meaningOf(task) : [])),
      },
    ];
  });
}

async function tasksOfEvidence({ store }: Workspace, lessons: readonly Lesson[]): Promise<Map<string, string>> {
  const ids = lessons.flatMap(({ evidence }) => evidence.run_ids ?? []);
  if (ids.length === 0) return new Map();
  const sql = "select id, left(task, 500) as task from runs where list_contains($ids, id) and task is not null";
  return new Map((await store.query<{ id: string; task: string }>(sql, { ids })).map(({ id, task }) => [id, task]));
}
