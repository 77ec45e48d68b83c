import { MEASURED_ORIGINS } from "../../learning/lessons/add.ts";
import { meaningOf } from "../../learning/text/meaning.ts";
import { coverage, type TextVector } from "../../learning/text/score.ts";
import { stanceOf } from "../../learning/text/stance.ts";
import type { Lesson } from "../../model/lesson.ts";
import type { Subject } from "../../model/schemas/retrospection.ts";

export interface Contradiction {
  lessons: [Pick<Lesson, "id" | "text">, Pick<Lesson, "id" | "text">];
  reasoning: string;
}

interface Position {
  lesson: Pick<Lesson, "id" | "text">;
  subject: Subject;
  wanted: TextVector;
  rejected: TextVector;
}

const MOST_CONTRADICTIONS = 20;

/** Pairs in which one lesson asks for what the other warns against. */
export function contradictionsAmong(lessons: readonly Lesson[]): Contradiction[] {
  const positions = lessons.filter(({ origin }) => !MEASURED_ORIGINS.includes(origin)).map(positionOf);
  return positions
    .flatMap((a, place) =>
      positions.slice(place + 1).flatMap((b): Contradiction[] => {
        const reasoning = conflictOf(a, b) ?? conflictOf(b, a);
        return reasoning ? [{ lessons: [a.lesson, b.lesson], reasoning }] : [];
      }),
    )
    .slice(0, MOST_CONTRADICTIONS);
}

function positionOf({ id, text, evidence }: Lesson): Position {
  const subject = (evidence.subject ?? { kind: "text" }) as Subject;
  // Our own learnings quote errors, whose "not found" denies nothing.
  const prose = subject.kind === "correction" ? subject.said : subject.kind === "text" ? text : "";
  const { wanted, rejected } = stanceOf(prose);
  return { lesson: { id, text }, subject, wanted: meaningOf(wanted), rejected: meaningOf(rejected) };
}

function conflictOf(asker: Position, warner: Position): string | null {
  const [a, b] = [asker.subject, warner.subject];
  if (a.kind === "command" && b.kind === "command" && a.worked === b.failed)
    return `${asker.lesson.id} recommends a command that ${warner.lesson.id} saw fail.`;
  const isAsked = coverage(warner.rejected, asker.wanted) >= 0.75 && coverage(warner.rejected, asker.rejected) < 0.5;
  if (!isAsked) return null;
  const isSameMatter = coverage(asker.wanted, new Map([...warner.wanted, ...warner.rejected])) >= 0.5;
  return isSameMatter ? `${asker.lesson.id} asks for what ${warner.lesson.id} warns against.` : null;
}
