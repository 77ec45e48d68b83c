// The configs name fixed ports, so their tests share this file and run in turn.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import type { tracing } from "@opentelemetry/sdk-node";
import { describe, expect, onTestFinished, test } from "vitest";
import { spanloop, spanloopJson } from "../../support/cli.ts";
import { JS_EXPORTERS } from "../../support/exporters.ts";
import { FOUR_POINTS, fromProtobuf, THREE_LOGS } from "../../support/otlp.ts";
import { scratch } from "../../support/scratch.ts";
import { startServe } from "../../support/serve.ts";
import { installed } from "../installed.ts";
import { COLLECTOR, PATIENCE, startCollector } from "./collector.ts";
import { expectRowsOfDirectExport, stored, storeIn } from "./rows.ts";
import { expectSparkToAgree, exportAndMerge } from "./spark.ts";
import { send, teamSpans } from "./team.ts";

type Spans = tracing.ReadableSpan[];

const TOKEN = "the-token-of-this-test";
const HOST_PORTS = [14317, 24317];
const FLEET = { SPANLOOP_HOSTS: `[${HOST_PORTS.map((port) => `127.0.0.1:${port}`)}]`, SPANLOOP_TOKEN: TOKEN };
const WILL_RETRY = /Exporting failed\. Will retry/;

const serveBeside = (project: string) => startServe(project, ["--http", "14318", "--no-grpc"]);
const serveHost = (project: string, place: number) =>
  startServe(project, ["--host", "0.0.0.0", "--grpc", `${HOST_PORTS[place]}`], { SPANLOOP_TOKEN: TOKEN });

const thirds = (spans: Spans) => [0, 1, 2].map((part) => spans.filter((_, place) => place % 3 === part));

/** A third each as JSON, as protobuf and over gRPC. */
async function sendToCollector(spans: Spans) {
  const exporters = Object.values(JS_EXPORTERS);
  await Promise.all(thirds(spans).map((part, place) => send(exporters[place](COLLECTOR), part)));
}

/** The server dies with the Collector's requests under way: it is frozen first, so that it cannot answer them. */
async function killWhileSending(server: ChildProcess, spans: Spans) {
  server.kill("SIGSTOP");
  await sendToCollector(spans);
  await setTimeout(1000);
  server.kill("SIGKILL");
}

/** Many small traces, and requests of 24 MB, which the Collector refuses by default. */
async function sendEverything() {
  const [short, long] = [teamSpans(200), teamSpans(2, "long prompt ".repeat(1_000_000))];
  await sendToCollector(short);
  await send(JS_EXPORTERS.protobuf(COLLECTOR), long);
  await send(JS_EXPORTERS.grpc(COLLECTOR), long);
  return [...short, ...long];
}

/** Stands for the user's own backend, and keeps the bodies that it is sent. */
async function startBackend() {
  const requests: { path?: string; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, body: gunzipSync(await buffer(request)) });
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const received = (signal: string, type: string) =>
    requests.filter(({ path }) => path === `/v1/${signal}`).map(({ body }) => fromProtobuf(body, type));
  const spans = () =>
    received("traces", "Request")
      .flatMap((request) => request.resourceSpans)
      .flatMap((resource) => resource.scopeSpans)
      .flatMap((scope) => scope.spans);
  return { env: { BACKEND_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }, received, spans };
}

describe.runIf(installed.collector)("a real Collector", () => {
  test("is run on every config", () => {
    expect(readdirSync("collector-config").filter((name) => name.endsWith(".yaml"))).toEqual([
      "beside-a-backend.yaml",
      "builder-manifest.yaml",
      "fleet.yaml",
      "to-file.yaml",
      "to-spanloop.yaml",
    ]);
  });

  describe.for(["to-spanloop.yaml", "beside-a-backend.yaml"])("%s", (config) => {
    test("gives the rows of a direct export", async () => {
      const project = scratch();
      await serveBeside(project);
      await startCollector(config, (await startBackend()).env);
      await expectRowsOfDirectExport(project, await sendEverything());
    });

    test("loses nothing when spanloop starts late, is killed, and starts again", async () => {
      const project = scratch();
      const spans = teamSpans(200);
      const [early, middle, late] = thirds(spans);
      const collector = await startCollector(config, (await startBackend()).env);
      await collector.logs(WILL_RETRY, () => sendToCollector(early));
      const { child } = await serveBeside(project);
      await stored(early.length, project);
      await collector.logs(WILL_RETRY, () => killWhileSending(child, middle));
      await sendToCollector(late);
      await serveBeside(project);
      await expectRowsOfDirectExport(project, spans);
    });
  });

  test("beside-a-backend.yaml gives the backend every signal once, even with spanloop's queue full", async () => {
    const backend = await startBackend();
    const collector = await startCollector("beside-a-backend.yaml", backend.env, [
      "exporters.otlp_http/spanloop.sending_queue.queue_size=1000",
    ]);
    const spans = teamSpans(20);
    await sendToCollector(spans);
    for (const [signal, body] of Object.entries({ logs: THREE_LOGS, metrics: FOUR_POINTS })) {
      const headers = { "content-type": "application/json" };
      await fetch(`${COLLECTOR.httpUrl}/v1/${signal}`, { method: "POST", headers, body: JSON.stringify(body) });
    }
    await collector.stop();
    expect(backend.spans()).toHaveLength(spans.length);
    expect(backend.received("logs", "Logs")).toHaveLength(1);
    expect(backend.received("metrics", "Metrics")).toHaveLength(1);
  });

  test.for([
    ["to-spanloop.yaml", "exporters.otlp_http/spanloop"],
    ["fleet.yaml", "exporters.load_balancing.protocol.otlp"],
  ])("%s tells the sender to retry when its queue is full", async ([config, exporter]) => {
    await startCollector(config, FLEET, [`${exporter}.sending_queue.queue_size=${1 << 20}`]);
    const spans = teamSpans(1, "x".repeat(600_000));
    await send(JS_EXPORTERS.grpc(COLLECTOR), spans);
    await expect(send(JS_EXPORTERS.grpc(COLLECTOR), spans)).rejects.toThrow(/UNAVAILABLE.*queue is full/);
  });

  test("to-spanloop.yaml reaches a spanloop with a token, given the README's header", async () => {
    const project = scratch();
    await startServe(project, ["--host", "0.0.0.0", "--http", "14318"], { SPANLOOP_TOKEN: TOKEN });
    const start = (token: string) =>
      startCollector("to-spanloop.yaml", {}, [`exporters.otlp_http/spanloop.headers.Authorization=Bearer ${token}`]);
    const refused = await start("another-token");
    await refused.logs(/Dropping data.*401/, () => sendToCollector(teamSpans(20)));
    await refused.stop();
    await stored(0, project);

    await start(TOKEN);
    const spans = teamSpans(20);
    await sendToCollector(spans);
    await expectRowsOfDirectExport(project, spans);
  });

  test("to-file.yaml writes a file that gives the rows of a direct export, and that check judges", async () => {
    const collector = await startCollector("to-file.yaml");
    const spans = await sendEverything();
    await collector.stop();
    const [project, file] = [scratch(), join(collector.cwd, "traces.jsonl")];
    expect(await spanloop(project, ["check", file])).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/planner.*tester/),
    });
    await spanloopJson(project, ["ingest", file]);
    await expectRowsOfDirectExport(project, spans);
  });

  describe("fleet.yaml", () => {
    test("keeps traces whole through outages, for a merge and for Spark", {
      timeout: 600_000,
    }, async () => {
      const hosts = [scratch(), scratch()];
      const collector = await startCollector("fleet.yaml", FLEET);
      const spans = teamSpans(200);
      const [early, middle, late] = thirds(spans);
      await collector.logs(WILL_RETRY, () => sendToCollector(early));
      const [{ child }] = await Promise.all(hosts.map(serveHost));
      await stored(early.length, ...hosts);
      await collector.logs(WILL_RETRY, () => killWhileSending(child, middle));
      await sendToCollector(late);
      await serveHost(hosts[0], 0);
      spans.push(...(await sendEverything()));
      await stored(spans.length, ...hosts);

      for (const host of hosts)
        expect(await storeIn(host).query("select distinct spans, orphans from traces")).toEqual([
          { spans: 7, orphans: 0 },
        ]);
      const { exports, merged } = await exportAndMerge(hosts);
      await expectRowsOfDirectExport(merged, spans);
      await expectSparkToAgree(exports, merged);
    });

    test("stores nothing with a wrong token", async () => {
      const hosts = [scratch(), scratch()];
      const servers = await Promise.all(hosts.map(serveHost));
      const collector = await startCollector("fleet.yaml", { ...FLEET, SPANLOOP_TOKEN: "another-token" });
      await collector.logs(/Dropping data.*Unauthenticated/, () => sendToCollector(teamSpans(50)));
      await collector.stop();
      for (const { output } of servers) await expect.poll(() => output.stderr, PATIENCE).toMatch(/token/);
      await stored(0, ...hosts);
    });
  });
});
