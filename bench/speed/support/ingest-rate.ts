import { openDashboard } from "./dashboard.ts";
import { BATCH, type Load } from "./load.ts";
import { spanloop } from "./measure.ts";
import { type Receiver, send, startSpanloop } from "./receivers.ts";

export interface Intake {
  /** Spans a second, until the receiver has stopped with everything in its final place. */
  rate: number;
  peakBytes: number;
}

export interface IntakeOptions {
  /** The number of the first request. */
  first?: number;
  /** Whether a page shows the Overview meanwhile. */
  withDashboard?: boolean;
}

export async function intakeOf(
  receiver: Receiver,
  load: Load,
  requests: number,
  { first = 0, withDashboard = false }: IntakeOptions = {},
): Promise<Intake> {
  const dashboard = withDashboard ? await openDashboard(receiver.url) : undefined;
  const start = performance.now();
  const spans = await send(receiver, load, first, first + requests);
  await dashboard?.close();
  const peakBytes = await receiver.stop();
  return { rate: (spans / (performance.now() - start)) * 1000, peakBytes };
}

/** Also makes sure that the store, which held the requests before `first`, has each span once and all compacted. */
export async function spanloopIntake(
  folder: string,
  load: Load,
  requests: number,
  { first = 0, withDashboard = true }: IntakeOptions = {},
): Promise<Intake> {
  const intake = await intakeOf(await startSpanloop(folder), load, requests, { first, withDashboard });
  const counts = "select (select count(*) from spans) as spans, (select count(*) from internal.hot_spans) as waiting";
  const [{ spans, waiting }] = JSON.parse(spanloop(folder, "sql", counts, "--json").stdout);
  if (spans !== (first + requests) * BATCH || waiting > 4 * BATCH)
    throw new Error(`The store has ${spans} spans, ${waiting} of them not compacted.`);
  return intake;
}
