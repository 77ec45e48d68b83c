import type { tracing } from "@opentelemetry/sdk-node";
import { expect } from "vitest";
import { JS_EXPORTERS } from "../../support/exporters.ts";
import { scratchWorkspace } from "../../support/scratch.ts";
import { scratchReceiver } from "../../support/serve.ts";
import { PATIENCE } from "./collector.ts";
import { send } from "./team.ts";

const VIEWS = [
  "spans",
  "traces",
  "agent_calls",
  "tool_calls",
  "llm_calls",
  "runs",
  "spawns",
  "agent_stats",
  "sequences",
];

/** Rows as sorted text. Sums and quantiles depend on the order of their terms, so the last digits are left out. */
export const comparable = (rows: object[]) =>
  rows
    .map((row) =>
      JSON.stringify(Object.entries(row).sort(), (_, value) =>
        typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(10)) : value,
      ),
    )
    .sort();

export const storeIn = (cwd: string) => scratchWorkspace({}, { cwd }).store;

/** Waits until the stores of these projects hold that many spans in all. */
export async function stored(count: number, ...projects: string[]) {
  const stores = projects.map(storeIn);
  const held = () => Promise.all(stores.map((store) => store.query("select span_id from spans")));
  await expect.poll(async () => (await held()).flat().length, PATIENCE).toBe(count);
}

/** The project's store comes to hold what it would if the SDK had sent these spans straight to spanloop. */
export async function expectRowsOfDirectExport(project: string, spans: tracing.ReadableSpan[]) {
  await stored(spans.length, project);
  const direct = await scratchReceiver();
  await send(JS_EXPORTERS.protobuf(direct), spans);
  const store = storeIn(project);
  for (const view of VIEWS) {
    const expected = comparable(await direct.store.query(`from ${view}`));
    expect(expected, view).not.toEqual([]);
    expect(comparable(await store.query(`from ${view}`)), view).toEqual(expected);
  }
}
