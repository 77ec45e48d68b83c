import { approveProposal, rejectProposal } from "../../action/proposals/decide.ts";
import { alertsOf } from "../../journal/alerts.ts";
import type { Stamped } from "../../journal/journal.ts";
import { stamp } from "../../journal/stamp.ts";
import { changeLesson } from "../../learning/lessons/curate.ts";
import { lessonsOf, lessonWithId } from "../../learning/lessons/store.ts";
import { UserError } from "../../model/errors.ts";
import type { Retrospection } from "../../model/schemas/retrospection.ts";
import type { Workspace } from "../../store/workspace.ts";
import { loginName } from "../../system/login-name.ts";
import { plural } from "../../text/format.ts";
import { type Found, find } from "../find.ts";
import { questionsOf } from "./questions.ts";
import { type ReviewKind, storeVerdict, type Verdict } from "./verdicts.ts";

export interface VerdictOptions {
  /** The reason, or the answer to a question. */
  note?: string;
  /** The default is the user's login name. */
  by?: string;
}

/** A stored verdict, with what it brought about in one sentence. */
export type Recorded = Stamped<Verdict> & { effect: string };

type Given = Omit<Verdict, "id" | "kind">;

/** Records what a human says of a question, alert, proposal, lesson or session, and acts on it. */
export function recordVerdict(
  workspace: Workspace,
  name: string,
  verdict: "approve" | "reject" | "answer",
  { note, by = loginName(workspace.project.env) }: VerdictOptions = {},
): Recorded {
  const found = find(workspace, name);
  if (verdict === "answer" && found.kind !== "question")
    throw new UserError(`${found.id} is no question, so it takes no answer. Approve or reject it.`);
  const given: Given = { verdict, note: note?.trim() || null, by };
  const [kind, effect] = carryOut(workspace, found, given);
  return { ...storeVerdict(workspace.journal, { id: found.id, kind, ...given }), effect };
}

/** Notes that a human has looked at everything, which puts off the reminder. */
export function finishReview(
  workspace: Workspace,
  { note, by = loginName(workspace.project.env) }: VerdictOptions = {},
): Recorded {
  const verdict: Verdict = { id: null, kind: "review", verdict: "done", note: note?.trim() || null, by };
  return { ...storeVerdict(workspace.journal, verdict), effect: "The review is recorded as done." };
}

function carryOut(workspace: Workspace, found: Found, given: Given): [ReviewKind, string] {
  const { journal, clock } = workspace;
  const { verdict, note, by } = given;
  const isYes = verdict === "approve";
  switch (found.kind) {
    case "question": {
      const answer = isYes ? `Yes. ${note ?? ""}`.trim() : note;
      if (verdict === "answer" && answer === null) throw new UserError(`Give the answer after ${found.id}.`);
      const status = verdict === "reject" ? "dismissed" : "answered";
      questionsOf(journal).update(() => [{ ...found.thing, status, answer, _meta: stamp(clock) }]);
      return ["question", `${found.id} is ${status}.`];
    }
    case "alert":
      if (found.thing.status === "cleared") throw new UserError(`${found.id} has cleared, so it needs no verdict.`);
      alertsOf(journal).update(() => [{ ...found.thing, status: "acknowledged", _meta: stamp(clock) }]);
      return ["alert", `${found.id} is acknowledged. It opens again only if it clears and comes back.`];
    case "proposal": {
      const decide = isYes ? approveProposal : rejectProposal;
      const { status, written } = decide(workspace, found.id, { reason: note ?? undefined, by });
      return ["proposal", `${found.id} is ${status}.${written.length > 0 ? ` Wrote ${written.join(", ")}.` : ""}`];
    }
    case "lesson":
      if (found.thing.origin === "policy") throw new UserError(`${found.id} is a constraint. Edit it in the policy.`);
      return ["lesson", `${found.id} is ${settleLesson(workspace, found.id, isYes, note)}.`];
    case "session":
      return ["spot_check", isYes ? `The retrospection of ${found.id} stands.` : discredit(workspace, found.thing)];
    default:
      throw new UserError(
        `${found.id} is a ${found.kind}, which takes no verdict. \`spanloop review\` lists what does.`,
      );
  }
}

function settleLesson({ journal }: Workspace, id: string, isYes: boolean, note: string | null): string {
  return changeLesson(journal, id, ({ pinned }) => ({
    status: isYes ? "active" : "retired",
    pinned: pinned && isYes,
    reasoning: note ?? `A human ${isYes ? "approved" : "rejected"} it.`,
    decided_by: "user",
  })).status;
}

/** A retrospection that fails its spot check takes with it the lessons that rest on nothing else. */
function discredit(workspace: Workspace, { id, learnings }: Retrospection): string {
  const lessons = lessonsOf(workspace.journal).all();
  const unsupported = [...new Set(learnings.flatMap((learning) => lessonWithId(lessons, learning.id) ?? []))].filter(
    ({ status, decided_by, evidence }) => status !== "retired" && decided_by === undefined && evidence.runs <= 1,
  );
  for (const lesson of unsupported) settleLesson(workspace, lesson.id, false, `Session ${id} failed its spot check.`);
  return `The retrospection of ${id} is marked as wrong, which retired ${plural(unsupported.length, "lesson")}.`;
}
