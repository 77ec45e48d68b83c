import { guardSpawn } from "../../../action/guard.ts";
import type { ProjectOptions } from "../../../config/locate.ts";
import type { Project } from "../../../config/project.ts";
import { Journal } from "../../../journal/journal.ts";
import { oneLine } from "../../../text/escape.ts";
import { maskSecrets } from "../../../text/secrets.ts";
import type { HookEvent, HookOutput } from "./event.ts";
import { orLogFault } from "./faults.ts";
import type { SessionMemory } from "./session-memory.ts";

type SpawnEvent = HookEvent & { spawn: NonNullable<HookEvent["spawn"]> };

/** Denies a forbidden spawn under `enforce`, and else warns of it once. It never says `allow`, which would skip the user's own prompt. */
export async function guardHook(
  project: Project,
  { spawn, session, agentId, agentType }: SpawnEvent,
  memory: SessionMemory,
  options: ProjectOptions,
): Promise<HookOutput | null> {
  // When the plugin and the settings both fire, both deny, and one denial is recorded.
  const journal = new (class extends Journal {
    override log(name: string, event: object): void {
      if (spawn.id === null || memory.isFirst("denial", spawn.id)) super.log(name, event);
    }
  })(project.storePath);
  const parent = agentType ?? (agentId === null ? "main" : "subagent");
  const request = { parent, child: spawn.agent, session_id: session ?? undefined, via: "hook" as const };
  const { allowed, forbidden, reason } = guardSpawn({ project, journal }, request);
  const text = `spanloop: ${oneLine(maskSecrets(reason))}`;
  if (!allowed)
    return {
      hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: text },
    };
  await orLogFault(options, "hook PreToolUse", () => memory.noteTask({ ...spawn, text: spawn.task }));
  return forbidden && memory.isFirst("warning", parent, spawn.agent) ? { systemMessage: text } : null;
}
