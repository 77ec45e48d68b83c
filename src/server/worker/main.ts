// The entry point of a worker process.
import { getPriority, setPriority } from "node:os";
import { Journal } from "../../journal/journal.ts";
import { messageOf, UserError } from "../../model/errors.ts";
import { Store } from "../../store/store.ts";
import type { Workspace } from "../../store/workspace.ts";
import { cpuMs } from "../../system/cpu-time.ts";
import { runProgram } from "../../system/run-program.ts";
import { type Message, type Report, TASKS } from "./tasks.ts";

const LOWEST_PRIORITY = 19;

let workspace: Workspace | undefined;
let latest: Message;
let clockOffsetMs = 0;
let underWay = 0;
let reportedCpuMs = cpuMs();

/** It reads no settings of its own: the files may be broken by now, or differ, and each side would relabel the store. */
function mirroredWorkspace(): Workspace {
  const clock = (): Date => new Date(Date.now() + clockOffsetMs);
  const store = new Store(() => latest.project, clock);
  return {
    get project() {
      return latest.project;
    },
    store,
    journal: new Journal(store.path, clock),
    clock,
    random: Math.random,
    runProgram,
    reload() {},
    close: () => store.close(),
  };
}

process.on("message", async (message: Message) => {
  [latest, clockOffsetMs] = [message, message.now - Date.now()];
  const { order } = message;
  if (!order) return;
  workspace ??= mirroredWorkspace();
  const task = TASKS[order.task] as (workspace: Workspace, ...input: unknown[]) => Promise<unknown>;
  underWay++;
  const outcome = await task(workspace, ...order.input).then(
    (result) => ({ result }),
    (error: unknown) => ({ fault: { message: messageOf(error), isUsers: error instanceof UserError } }),
  );
  underWay--;
  const used = { bytesHeld: process.memoryUsage.rss(), cpuMs: cpuMs() - reportedCpuMs };
  reportedCpuMs += used.cpuMs;
  process.send?.({ id: order.id, ...outcome, ...used } satisfies Report, () => {});
});

// Also when the parent is killed. An orderly exit would wait for DuckDB's running queries.
process.on("disconnect", () => (underWay > 0 ? process.kill(process.pid, "SIGKILL") : workspace?.close()));
// Ctrl-C reaches the whole process group, and the parent still has requests to answer.
process.on("SIGINT", () => {});
// The receiver comes first. DuckDB's threads start later, and inherit this.
setPriority(Math.min(LOWEST_PRIORITY, getPriority() + 5));
