import { deliver } from "../../integrations/deliver.ts";
import { MINUTE_MS } from "../../model/time.ts";
import { PERIOD_MS, periodStart } from "../../oversight/cadences/periods.ts";
import { runCadence } from "../../oversight/cadences/run-cadence.ts";
import { cadenceStates } from "../../oversight/cadences/turns.ts";
import type { Workspace } from "../../store/workspace.ts";

const RETRY_MS = 15 * MINUTE_MS;

/** Gives every cadence that is due its turn, and says when to come again. */
export async function takeDueTurns(workspace: Workspace): Promise<{ nextAt: number; faults: string[] }> {
  const now = workspace.clock().getTime();
  const faults: string[] = [];
  for (const { cadence } of cadenceStates(workspace).filter(({ is_due }) => is_due)) {
    const { status, reasoning } = await runCadence(workspace, cadence, { ifDue: true });
    if (status === "failed") faults.push(`The ${cadence} cadence failed: ${reasoning}`);
  }
  faults.push(...(await deliver(workspace)));
  const nextHour = periodStart("hourly", now) + PERIOD_MS.hourly;
  return { nextAt: faults.length > 0 ? Math.min(nextHour, now + RETRY_MS) : nextHour, faults };
}
