import { bytes, integer } from "../../src/text/format.ts";
import { markdownTable } from "../learning/support/markdown.ts";
import { type Intake, intakeOf, spanloopIntake } from "./support/ingest-rate.ts";
import { BATCH, Load } from "./support/load.ts";
import { median, ratios, spread } from "./support/measure.ts";
import { startMlflow } from "./support/mlflow.ts";
import { startPeer, temporaryFolder } from "./support/receivers.ts";

const TURNS = 5;
const [OPEN, CLOSED] = ["spanloop, a dashboard open", "spanloop, none open"];
const MLFLOW_REQUESTS = 10;
const MLFLOW = `MLflow (${integer(MLFLOW_REQUESTS * BATCH)} spans a turn)`;

async function compare(title: string, load: Load, requests: number, withMlflow: boolean): Promise<string> {
  const taken: Record<string, Intake[]> = { "no-op": [], baseline: [], [OPEN]: [], [CLOSED]: [] };
  for (let turn = 0; turn < TURNS; turn++) {
    for (const kind of ["no-op", "baseline"] as const)
      taken[kind]?.push(await intakeOf(await startPeer(kind), load, requests));
    for (const name of [OPEN, CLOSED])
      taken[name]?.push(await spanloopIntake(temporaryFolder(), load, requests, { withDashboard: name === OPEN }));
    const mlflow = withMlflow && (await startMlflow());
    if (mlflow) taken[MLFLOW] = [...(taken[MLFLOW] ?? []), await intakeOf(mlflow, load, MLFLOW_REQUESTS)];
  }
  const rates = (name: string): number[] => taken[name]?.map(({ rate }) => rate) ?? [];
  const rows = Object.entries(taken).map(([name, intakes]) => [
    name,
    spread(rates(name), integer),
    name === OPEN ? "" : ratios(rates(OPEN), rates(name)),
    name === MLFLOW ? "" : bytes(median(intakes.map(({ peakBytes }) => peakBytes))),
  ]);
  const heading = `### ${title}: ${integer(requests * BATCH)} spans of ${integer(load.bytesPerSpan)} B`;
  return `${heading}\n\n${markdownTable(["Receiver", "Spans a second", "With a dashboard open, against it", "Peak memory"], rows)}`;
}

export default async function ingest(): Promise<string> {
  return [
    await compare("Ingest", new Load(), 1000, true),
    await compare("Ingest with 20 kB prompts", new Load({ promptCharacters: 20_000, requests: 20 }), 100, false),
  ].join("\n\n");
}
