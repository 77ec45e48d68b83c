import type { ProjectOptions } from "../config/locate.ts";
import { loadProject, type Project } from "../config/project.ts";
import { Journal } from "../journal/journal.ts";
import type { Clock } from "../model/time.ts";
import type { Random } from "../statistics/random.ts";
import { type RunProgram, runProgram } from "../system/run-program.ts";
import { Store } from "./store.ts";

export interface WorkspaceOptions extends ProjectOptions {
  clock?: Clock;
  random?: Random;
  runProgram?: RunProgram;
}

/** One project with its store. Every function of the library takes one as its first argument. */
export interface Workspace {
  readonly project: Project;
  readonly store: Store;
  readonly journal: Journal;
  readonly clock: Clock;
  readonly random: Random;
  readonly runProgram: RunProgram;
  /** Reads the settings and the registry again. On an error the earlier ones stay in force. */
  reload(): void;
  close(): Promise<void>;
}

/** Reads the settings and nothing else: DuckDB loads at the first query, and the first write creates the store. */
export function openWorkspace(options: WorkspaceOptions = {}): Workspace {
  const { clock = () => new Date(), random = Math.random } = options;
  let project = loadProject(options);
  const store = new Store(() => project, clock);
  return {
    get project() {
      return project;
    },
    store,
    journal: new Journal(project.storePath, clock),
    clock,
    random,
    runProgram: options.runProgram ?? runProgram,
    reload() {
      project = loadProject(project.options);
    },
    close: () => store.close(),
  };
}

export async function withWorkspace<Result>(
  options: WorkspaceOptions,
  use: (workspace: Workspace) => Result | Promise<Result>,
): Promise<Result> {
  const workspace = openWorkspace(options);
  try {
    return await use(workspace);
  } finally {
    await workspace.close();
  }
}
