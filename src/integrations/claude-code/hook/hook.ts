// Part of the command's small first bundle: what needs the store is in full-hook.ts.
// A fault is logged and answered with silence, so that the agent goes on.
import { locate, type ProjectOptions } from "../../../config/locate.ts";
import { loadProject } from "../../../config/project.ts";
import { packageVersion } from "../../../system/package.ts";
import { hooksAreOff, leaveUnrecorded } from "../unrecorded.ts";
import { folderOf, type HookEvent, type HookOutput, PROBE_EVENT, parseEvent } from "./event.ts";
import { orLogFault } from "./faults.ts";
import { guardHook } from "./guard-hook.ts";
import { SessionMemory } from "./session-memory.ts";
import { startRecording } from "./start-recording.ts";

const loadFullHook = (): Promise<typeof import("./full-hook.ts")> => import("./full-hook.ts");

/** The answer to one event of Claude Code, or null for none. It never throws. */
export async function answerHook(input: string, given: ProjectOptions = {}): Promise<HookOutput | null> {
  const env = given.env ?? process.env;
  const parsed = await orLogFault({ ...given, cwd: env.CLAUDE_PROJECT_DIR || given.cwd }, "hook", () => {
    const event = parseEvent(input);
    return { event, cwd: folderOf(event, env) };
  });
  if (parsed?.event.name === PROBE_EVENT) return { systemMessage: `spanloop ${packageVersion()}` };
  if (!parsed?.cwd) return null;
  const options = { ...given, cwd: parsed.cwd };
  return orLogFault(options, `hook ${parsed.event.name}`, () => answer(parsed.event, options));
}

async function answer(event: HookEvent, options: ProjectOptions): Promise<HookOutput | null> {
  const places = locate(options);
  if (hooksAreOff(options.env ?? process.env)) {
    if (event.session !== null) leaveUnrecorded(places.storePath, event.session);
    return null;
  }
  const memory = new SessionMemory(places, event.session ?? "unknown");
  switch (event.name) {
    case "PreToolUse": {
      if (!event.spawn) return null;
      const project = loadProject(options, { evenWithoutStore: true });
      return guardHook(project, { ...event, spawn: event.spawn }, memory, options);
    }
    case "UserPromptSubmit":
    case "SubagentStart":
      return (await loadFullHook()).lessonsHook(event, memory, options);
    case "SessionStart":
      await startRecording(event, memory, options);
      return (await loadFullHook()).reviewHook(memory, options);
    case "Stop":
    case "SessionEnd":
      await startRecording(event, memory, options);
      return null;
    default:
      return null;
  }
}
