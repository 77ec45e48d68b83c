import { loadPolicy } from "../../config/human-policy.ts";
import { type LoggedTurn, turnsOf } from "../../journal/turns.ts";
import type { Workspace } from "../../store/workspace.ts";
import { moment } from "../../text/format.ts";
import type { DailyFindings } from "./daily.ts";
import type { HourlyFindings } from "./hourly.ts";
import { CADENCES, type Cadence, PERIOD_MS, periodStart } from "./periods.ts";
import type { WeeklyFindings } from "./weekly.ts";

export interface FindingsOf {
  hourly: HourlyFindings;
  daily: DailyFindings;
  weekly: WeeklyFindings;
}

export interface Turn<Name extends Cadence = Cadence> extends LoggedTurn<FindingsOf[Name]> {
  cadence: Name;
}

export interface CadenceState {
  cadence: Cadence;
  is_on: boolean;
  last_done_at: string | null;
  is_due: boolean;
  /** Why its last turn failed, if it did. */
  fault: string | null;
  /** It has run or been scheduled before, and two of its periods have since passed with no turn done. */
  has_stopped: boolean;
}

/** Written by `schedule`, so that a job that never once ran is noticed too. */
export interface ScheduleEvent {
  scheduler: string;
  is_installed: boolean;
}

export function cadenceStates(workspace: Workspace): CadenceState[] {
  return CADENCES.map((cadence) => cadenceState(workspace, cadence));
}

export function cadenceState({ journal, project, clock }: Workspace, cadence: Cadence): CadenceState {
  const is_on = loadPolicy(project).cadences[cadence];
  const now = clock().getTime();
  const turns = turnsOf(journal, cadence);
  const [last, done] = [turns.at(-1), turns.findLast(({ status }) => status === "done")];
  const schedule = journal.readLog<ScheduleEvent>("schedule").at(-1);
  const expectedSince = [(done ?? turns[0])?._meta.time, schedule?.at].sort().findLast(Boolean);
  const wasRemoved = schedule?.is_installed === false && schedule.at >= (last?._meta.time ?? "");
  return {
    cadence,
    is_on,
    last_done_at: done?._meta.time ?? null,
    is_due: is_on && Date.parse(done?.period ?? "") !== periodStart(cadence, now),
    fault: last?.status === "failed" ? last.reasoning : null,
    has_stopped: is_on && !wasRemoved && now - Date.parse(expectedSince ?? "") > 2 * PERIOD_MS[cadence],
  };
}

/** The cadences that have stopped or that fail, each with what to do about it. */
export function stoppedCadences(workspace: Workspace): { cadence: Cadence; message: string }[] {
  return cadenceStates(workspace).flatMap(({ cadence, is_on, has_stopped, last_done_at, fault }) => {
    if (is_on && fault !== null) return [{ cadence, message: `The ${cadence} cadence fails: ${fault}` }];
    const past = last_done_at ? `last ran at ${moment(last_done_at)} UTC` : "is scheduled and has never run";
    const remedy = `Start \`spanloop serve\`, check the jobs of \`spanloop schedule\`, or set cadences.${cadence}: false in the policy.`;
    return has_stopped ? [{ cadence, message: `The ${cadence} cadence ${past}. ${remedy}` }] : [];
  });
}
