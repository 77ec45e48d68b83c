// Heavy work runs in a child process, so that senders never wait for it. A thread would not do: the store's locks
// belong to a process, a crash would take the receiver with it, and the memory would not all come back.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../model/errors.ts";
import type { Workspace } from "../../store/workspace.ts";
import { packageRoot } from "../../system/package.ts";
import type { Message, Order, Report, TaskInput, TaskName, TaskResult } from "./tasks.ts";

const IDLE_MS = 30_000;
/** A process that holds more than this ends as soon as it has nothing to do. */
const SWOLLEN_BYTES = 500_000_000;
const FOLLOW_MS = 200;

interface Child {
  process: ChildProcess;
  unanswered: Map<number, (report: Report | Error) => void>;
  /** The one that it was last sent. */
  project?: Project;
  idleTimer?: NodeJS.Timeout;
}

/** Runs tasks in a process that starts with the first of them, ends when idle, and starts again after a crash. */
export class Worker {
  /** The CPU time of all tasks that have ended. */
  cpuMs = 0;
  private child?: Child;
  private lastId = 0;
  private isClosed = false;

  constructor(private readonly workspace: Workspace) {}

  /** The task has the settings and the time of this workspace. */
  async run<Name extends TaskName>(task: Name, ...input: TaskInput<Name>): Promise<TaskResult<Name>> {
    if (this.isClosed) throw new Error("The server is stopping.");
    this.child ??= this.start();
    const [child, id] = [this.child, ++this.lastId];
    clearTimeout(child.idleTimer);
    const report = await new Promise<Report | Error>((resolve) => {
      this.send(child, { id, task, input });
      child.unanswered.set(id, resolve);
    });
    child.unanswered.delete(id);
    if (report instanceof Error) throw report;
    this.cpuMs += report.cpuMs;
    if (child.unanswered.size === 0)
      child.idleTimer = setTimeout(() => this.stop(child), report.bytesHeld > SWOLLEN_BYTES ? 0 : IDLE_MS).unref();
    if (report.fault) throw new (report.fault.isUsers ? UserError : Error)(report.fault.message);
    return report.result as TaskResult<Name>;
  }

  /** Tasks under way fail, which harms nothing: each of them survives a crash. */
  async close(): Promise<void> {
    this.isClosed = true;
    if (this.child) await this.stop(this.child);
  }

  private send(child: Child, order?: Order): void {
    const { project, clock } = this.workspace;
    child.project = project;
    // The options of a workspace may also hold functions, which cannot be sent.
    const { cwd, db, config, registry, env } = project.options;
    const options = { cwd, db, config, registry, env };
    child.process.send({ project: { ...project, options }, now: clock().getTime(), order } satisfies Message);
  }

  private start(): Child {
    const process = fork(join(packageRoot(), "dist", "worker.js"), {
      // Node's flags, such as --inspect or --eval, are meant for the caller's program.
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const child: Child = { process, unanswered: new Map() };
    // A long task that kept the earlier settings would label the store by them again.
    const following = setInterval(() => {
      if (process.connected && child.project !== this.workspace.project) this.send(child);
    }, FOLLOW_MS);
    const onEnd = (cause: string): void => {
      clearInterval(following);
      if (this.child === child) this.child = undefined;
      for (const answer of child.unanswered.values()) answer(new Error(`The worker process ${cause}.`));
    };
    process
      .on("message", (report: Report) => child.unanswered.get(report.id)?.(report))
      .on("error", (error) => onEnd(`failed: ${error.message}`))
      .on("exit", (code, signal) => onEnd(`ended with ${signal ?? `code ${code}`}`));
    return child;
  }

  private async stop(child: Child): Promise<void> {
    if (child !== this.child) return;
    this.child = undefined;
    if (child.unanswered.size > 0 || !child.process.connected) child.process.kill("SIGKILL");
    else child.process.disconnect();
    await once(child.process, "exit").catch(() => {});
  }
}
