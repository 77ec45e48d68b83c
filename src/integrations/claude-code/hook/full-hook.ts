// The part of the hook that needs the store. It is a bundle of its own, which the user waits for at every prompt.
import type { ProjectOptions } from "../../../config/locate.ts";
import { withWorkspace } from "../../../store/workspace.ts";
import type { HookEvent, HookOutput } from "./event.ts";
import { freshLessons } from "./fresh-lessons.ts";
import type { SessionMemory } from "./session-memory.ts";

export async function lessonsHook(
  event: HookEvent,
  memory: SessionMemory,
  options: ProjectOptions,
): Promise<HookOutput | null> {
  const text = await withWorkspace(options, (workspace) => freshLessons(workspace, event, memory));
  return text === null ? null : { hookSpecificOutput: { hookEventName: event.name, additionalContext: text } };
}

export async function reviewHook(memory: SessionMemory, options: ProjectOptions): Promise<HookOutput | null> {
  const { waitingForReview } = await import("../../../oversight/review/waiting.ts");
  const { notice } = await withWorkspace(options, waitingForReview);
  return notice !== null && memory.isFirst("review", notice) ? { systemMessage: `spanloop: ${notice}` } : null;
}
