import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { lastDone, turnsOf } from "../../src/journal/turns.ts";
import { listLessons } from "../../src/learning/lessons/list.ts";
import { listRuns } from "../../src/learning/list-runs.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/model/time.ts";
import { stoppedCadences } from "../../src/oversight/cadences/turns.ts";
import { serve } from "../../src/server/serve.ts";
import { otlpRequest, otlpSpan } from "../support/otlp.ts";
import { scratchWorkspace } from "../support/scratch.ts";

// The jobs of `serve` look at the clock fifty times as often, so that the month passes in minutes.
vi.mock("node:timers/promises", async (original) => {
  const timers = await original<typeof import("node:timers/promises")>();
  return { ...timers, setTimeout: (ms: number, ...rest) => timers.setTimeout(ms === 1000 ? 20 : ms, ...rest) };
});

const START = Date.parse("2026-03-02T00:10:00Z");
/** From a Sunday noon to a Tuesday noon, so the start of a week is missed too. */
const DOWNTIME = { from: 13 * 24 + 12, to: 15 * 24 + 12 };

/** Six tasks a day: `steady` solves its own, and `hasty` always finds the port in use. */
function dayOfWork(now: number) {
  const spans = [0, 1, 2, 3, 4, 5].map((task) => {
    const isHasty = task % 2 === 0;
    const attributes = {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": isHasty ? "hasty" : "steady",
      "agent.task": `fix bug ${now + task}`,
    };
    return otlpSpan(1, {
      traceId: (now + task).toString(16).padStart(32, "0"),
      startTimeUnixNano: `${now - 5000}000000`,
      endTimeUnixNano: `${now}000000`,
      status: isHasty ? { code: 2, message: "listen EADDRINUSE: address already in use :::3000" } : { code: 1 },
      attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
    });
  });
  return JSON.stringify(otlpRequest(...spans));
}

test("a month of serve runs all four cadences with no human, and makes up for a downtime", {
  timeout: 1_200_000,
}, async () => {
  let now = START;
  const workspace = scratchWorkspace({}, { clock: () => new Date(now) });
  const { journal } = workspace;
  const note = vi.fn();

  async function serveHours(from: number, to: number) {
    now = START + from * HOUR_MS - MINUTE_MS;
    const [stop, events] = [new AbortController(), new EventTarget()];
    let url = "";
    const onListening = ({ httpUrl }) => {
      url = `${httpUrl}/v1/traces`;
      setImmediate(() => events.dispatchEvent(new Event("listening")));
    };
    const served = serve(workspace, { httpPort: 0, watch: [], signal: stop.signal, onListening, onFiles() {}, note });
    await once(events, "listening");
    for (let hour = from; hour < to; hour++) {
      const logged = journal.sizeOf("logs/cadence-hourly");
      now = START + hour * HOUR_MS;
      // The size also changes when the log is rotated.
      const hasHadTurn = () =>
        journal.sizeOf("logs/cadence-hourly") !== logged &&
        Date.parse(lastDone(journal, "hourly")?.period) === now - (now % HOUR_MS);
      await vi.waitUntil(hasHadTurn, { timeout: 120_000, interval: 5 });
      if (hour % 24 !== 9) continue;
      const headers = { "content-type": "application/json" };
      expect(await (await fetch(url, { method: "POST", headers, body: dayOfWork(now) })).json()).toEqual({});
    }
    stop.abort();
    await served;
  }

  await serveHours(0, DOWNTIME.from);
  now += DAY_MS;
  expect(stoppedCadences(workspace).map(({ cadence }) => cadence)).toEqual(["hourly"]);
  await serveHours(DOWNTIME.to, 30 * 24);

  const summary = (cadence) => {
    const turns = turnsOf(journal, cadence);
    expect(turns.every(({ status }) => status === "done")).toBe(true);
    return {
      turns: new Set(turns.map(({ period }) => period)).size,
      lines: turns.length,
      missed: turns.flatMap((turn) => turn.missed_turns || []),
    };
  };
  expect(summary("hourly")).toEqual({ turns: 672, lines: 672, missed: [48] });
  expect(summary("daily")).toEqual({ turns: 29, lines: 29, missed: [1] });
  expect(summary("weekly")).toEqual({ turns: 5, lines: 5, missed: [] });

  const runs = await listRuns(workspace, { last: 0 });
  expect(runs.filter(({ patterns }) => patterns.includes("quick-failure"))).toHaveLength(28 * 3);
  expect(lastDone(journal, "hourly").findings.runs).toBe(28 * 6);
  expect(listLessons(workspace).map(({ text }) => text)).toContainEqual(expect.stringContaining("a port in use"));
  expect(lastDone(journal, "daily").findings.recommendations).toContainEqual(expect.stringMatching(/^Revise.*hasty/));
  expect(lastDone(journal, "weekly").findings.rule_proposals).toMatchObject([{ is_new: false }]);
  expect([stoppedCadences(workspace), note.mock.calls]).toEqual([[], []]);
});
