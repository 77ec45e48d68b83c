import type { Journal } from "./journal.ts";
import type { Stamp } from "./stamp.ts";

/** One go of a cadence. Those that are done or failed are the lines of the journal's log `cadence-<name>`. */
export interface LoggedTurn<Findings = unknown> {
  cadence: string;
  status: "done" | "failed" | "skipped";
  /** When its hour, day or week began. */
  period: string;
  /** The periods since the last turn that had none. This one makes up for them. */
  missed_turns: number;
  findings: Findings | null;
  /** What it found, why it failed or why it was skipped. */
  reasoning: string;
  _meta: Stamp;
}

export function turnsOf<Findings>(journal: Journal, cadence: string): LoggedTurn<Findings>[] {
  return journal.readLog<LoggedTurn<Findings>>(`cadence-${cadence}`).filter(({ _meta }) => _meta?.time);
}

export function logTurn(journal: Journal, turn: LoggedTurn): void {
  journal.log(`cadence-${turn.cadence}`, turn);
}

export function lastDone<Findings>(journal: Journal, cadence: string): LoggedTurn<Findings> | undefined {
  return turnsOf<Findings>(journal, cadence).findLast(({ status }) => status === "done");
}
