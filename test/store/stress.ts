import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { allEnded } from "../../src/system/all-ended.ts";
import { CLI, spanloop, spanloopJson } from "../support/cli.ts";
import { otlpRequest, otlpSpan, toProtobuf } from "../support/otlp.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const BATCH = 20;
export const COUNTS = "select count(*) as total, count(distinct (trace_id, span_id)) as distinct_spans from spans";

/** Traces run across batches, so compacted ones are opened again and again. */
const batchOf = (number) =>
  otlpRequest(
    ...Array.from({ length: BATCH }, (_, n) =>
      otlpSpan(number * BATCH + n + 1, { traceId: `${1 + ((number + n) % 7)}`.padStart(32, "0") }),
    ),
  );

/**
 * Two exporters resend batches to a server that is killed again and again, 32 one-shot ingests race, and each reader
 * loops. `readers` makes, for the store's folder, functions that give the row of COUNTS.
 */
export async function stress(readers, { kills = 5 } = {}) {
  const root = scratch();
  await spanloopJson(root, ["init"]);
  const storePath = join(root, ".spanloop");
  const tally = { sent: 0, acknowledged: 0, reads: 0 };
  let [url, isRunning, server] = ["", true, undefined];
  onTestFinished(() => {
    isRunning = false;
    server?.kill("SIGKILL");
  });

  async function startServer() {
    server = spawn(process.execPath, [CLI, "serve", "--http", "0", "--no-grpc", "--json"], {
      cwd: root,
      stdio: ["ignore", "pipe", "ignore"],
    });
    url = JSON.parse(await once(server.stdout, "data")).http_url;
  }
  async function send(body, type) {
    for (let attempt = 0; attempt < 2000; attempt++) {
      const response =
        url &&
        (await fetch(`${url}/v1/traces`, { method: "POST", headers: { "content-type": type }, body }).catch(
          () => null,
        ));
      if (response?.status === 200) return;
      await sleep(50);
    }
    throw new Error("The server never came back.");
  }
  async function exporter(encode, type) {
    while (isRunning) {
      const body = encode(batchOf(tally.sent++));
      await send(body, type);
      tally.acknowledged++;
      if (tally.sent % 3 === 0) await send(body, type);
    }
  }
  async function oneShot() {
    const number = tally.sent++;
    writeFiles(root, { [`${number}.json`]: JSON.stringify(batchOf(number)) });
    expect(await spanloop(root, ["ingest", `${number}.json`])).toMatchObject({ code: 0, stderr: "" });
    tally.acknowledged++;
  }
  async function killer() {
    for (let left = kills; left > 0; left--) {
      // Long enough for a compaction to fall due, so that some kills land inside one.
      const until = tally.acknowledged + 60 + 7 * left;
      while (isRunning && tally.acknowledged < until) await sleep(10);
      url = "";
      server.kill("SIGKILL");
      await once(server, "exit");
      await startServer();
    }
  }
  async function reading(read) {
    while (isRunning) {
      const atLeast = tally.acknowledged * BATCH;
      const { total, distinct_spans } = await read();
      expect(total).toBe(distinct_spans);
      expect(total).toBeGreaterThanOrEqual(atLeast);
      expect(total).toBeLessThanOrEqual(tally.sent * BATCH);
      tally.reads++;
    }
  }

  await startServer();
  const loops = [
    exporter(JSON.stringify, "application/json"),
    exporter(toProtobuf, "application/x-protobuf"),
    ...(await readers(storePath)).map(reading),
  ];
  const work = allEnded([killer(), ...Array.from({ length: 32 }, oneShot)]);
  // The first to end stops the rest, so that after a failure nothing writes to a folder that is being removed.
  await allEnded([work, ...loops].map((part) => part.finally(() => (isRunning = false))));
  server.kill("SIGKILL");
  await once(server, "exit");

  const spans = tally.acknowledged * BATCH;
  expect(await spanloopJson(root, ["sql", COUNTS])).toEqual([{ total: spans, distinct_spans: spans }]);
  expect(await spanloopJson(root, ["sql", "select sum(spans) as spans from traces"])).toEqual([{ spans }]);
  const generation = Math.max(...readdirSync(join(storePath, "gen")).map((name) => Number.parseInt(name, 10) || 0));
  expect(generation).toBeGreaterThan(2);
  expect(tally.reads).toBeGreaterThan(5);
  return { spans, reads: tally.reads, generation };
}
