// A turn works from the whole store and not from a slice of time. So a second one changes nothing, and one turn makes
// up for any number that were missed.

import { stamp } from "../../journal/stamp.ts";
import { lastDone, logTurn } from "../../journal/turns.ts";
import { messageOf } from "../../model/errors.ts";
import { exclusively } from "../../store/exclusively.ts";
import type { Workspace } from "../../store/workspace.ts";
import { maskSecretsIn } from "../../text/secrets.ts";
import { daily } from "./daily.ts";
import { hourly } from "./hourly.ts";
import { type Cadence, PERIOD_MS, periodStart } from "./periods.ts";
import { cadenceState, type FindingsOf, type Turn } from "./turns.ts";
import { weekly } from "./weekly.ts";

export interface CadenceOptions {
  /** Skips the turn when this period has had one, or the policy turns the cadence off. */
  ifDue?: boolean;
}

const WORK: {
  [Name in Cadence]: (workspace: Workspace) => Promise<{ findings: FindingsOf[Name]; reasoning: string }>;
} = { hourly, daily, weekly };

/** Gives a cadence one turn and logs it. A fault in its work is a failed turn, and leaves the cadence due. */
export async function runCadence<Name extends Cadence>(
  workspace: Workspace,
  cadence: Name,
  { ifDue = false }: CadenceOptions = {},
): Promise<Turn<Name>> {
  const { journal, clock } = workspace;
  const start = periodStart(cadence, clock().getTime());
  const turnOf = (status: Turn["status"], reasoning: string): Turn<Name> => ({
    cadence,
    status,
    period: new Date(start).toISOString(),
    missed_turns: 0,
    findings: null,
    reasoning,
    _meta: stamp(clock),
  });
  const take = async (): Promise<Turn<Name>> => {
    const state = ifDue ? cadenceState(workspace, cadence) : null;
    if (state && !state.is_on) return turnOf("skipped", "The policy turns it off.");
    if (state && !state.is_due) return turnOf("skipped", "It has had its turn in this period.");
    const last = lastDone(journal, cadence);
    const { findings, reasoning } = await WORK[cadence](workspace);
    const missed_turns = last ? Math.max(0, (start - Date.parse(last.period)) / PERIOD_MS[cadence] - 1) : 0;
    return { ...turnOf("done", reasoning), missed_turns, findings };
  };
  const taken = await exclusively(workspace, cadence, async () => {
    const turn = maskSecretsIn(await take().catch((error) => turnOf("failed", messageOf(error))));
    if (turn.status !== "skipped") logTurn(journal, turn);
    return turn;
  });
  return taken ?? turnOf("skipped", "Another turn of it is under way.");
}
