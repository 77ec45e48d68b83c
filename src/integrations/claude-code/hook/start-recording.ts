import { statSync } from "node:fs";
import { resolve } from "node:path";
import { locate, type ProjectOptions } from "../../../config/locate.ts";
import { toJson } from "../../../model/json.ts";
import { ownCommand } from "../../../system/package.ts";
import type { HookEvent } from "./event.ts";
import { logFault } from "./faults.ts";
import type { SessionMemory } from "./session-memory.ts";

/** What the detached process is told. It holds paths and ids alone, since a process list shows it. */
export interface RecordingJob {
  event: string;
  session: string | null;
  transcript: string | null;
  /** They name the main checkout, because a worktree may be removed as its session ends. */
  options: Omit<ProjectOptions, "env">;
  /** The session's own settings, which hold for as long as they are there. */
  configPath: string;
}

/** In place of an event: there is nothing to record, and the index is behind the store. */
export const CATCH_UP = "SpanloopCatchUp";

/** Hands the work to a process that outlives the hook: all hooks of SessionEnd share 1.5 seconds. */
export async function startRecording(event: HookEvent, memory: SessionMemory, options: ProjectOptions): Promise<void> {
  const named = event.transcript?.replace(/^~(?=\/)/, () => locate(options).home);
  const transcript = named ? resolve(options.cwd ?? ".", named) : null;
  const stats = transcript === null ? undefined : statSync(transcript, { throwIfNoEntry: false });
  if (event.name === "SessionEnd") memory.forgetTasks();
  if (memory.isFirst(event.name, stats?.size, stats?.mtimeMs))
    await startJob({ event: event.name, session: event.session, transcript }, options);
}

export async function startJob(
  work: Pick<RecordingJob, "event" | "session" | "transcript">,
  options: ProjectOptions,
): Promise<void> {
  const { root, configPath, storePath } = locate(options);
  const absolute = (path: string | undefined): string | undefined => path && resolve(options.cwd ?? ".", path);
  const job: RecordingJob = {
    ...work,
    configPath,
    options: { cwd: root, db: storePath, config: absolute(options.config), registry: absolute(options.registry) },
  };
  const { spawn } = await import("node:child_process");
  const [program = "", ...args] = ownCommand();
  const { env } = options;
  spawn(program, [...args, "hook", "--record", toJson(job)], { cwd: root, env, detached: true, stdio: "ignore" })
    .on("error", (error) => logFault(options, "recording", error))
    .unref();
}
