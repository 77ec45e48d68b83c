// Prints spanloop against Phoenix, whose command is the argument. Phoenix answers a request before it stores the spans,
// so both are timed until their own API gives the spans back.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../../../src/statistics/summaries.ts";
import { integer } from "../../../src/text/format.ts";
import { hasOnlyLoopback } from "../../../test/live/loopback-only.ts";
import { fromProtobuf, otlpRequest, otlpSpan, toProtobuf } from "../../../test/support/otlp.ts";
import { markdownTable } from "../../learning/support/markdown.ts";
import { BATCH, Load, SPANS_PER_TRACE } from "./load.ts";
import { median, ratios, spread } from "./measure.ts";
import { type Receiver, send, startSpanloop, temporaryFolder } from "./receivers.ts";

const TURNS = 3;
const REQUESTS = 10;
const SAMPLES = 7;
const PATIENCE_MS = 600_000;

interface Backend extends Receiver {
  storedSpans(): Promise<number>;
  /** These two give the number of spans that came back. Opening takes a trace's structure and all its attributes. */
  readSpans(traceId: string): Promise<number>;
  openTrace(traceId: string): Promise<number>;
}

async function jsonFrom(url: string, body?: object) {
  const post = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(url, post);
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

async function until(isDone: () => Promise<boolean>, pauseMs: number): Promise<void> {
  const start = performance.now();
  while (!(await isDone())) {
    if (performance.now() - start > PATIENCE_MS) throw new Error(`No success in ten minutes: ${isDone}`);
    await sleep(pauseMs);
  }
}

async function spanloopBackend(): Promise<Backend> {
  const receiver = await startSpanloop(temporaryFolder());
  const api = (path: string) => jsonFrom(`${receiver.url}/api/${path}`);
  const readSpans = async (id: string): Promise<number> => (await api(`spans?trace_id=${id}`)).length;
  return {
    ...receiver,
    storedSpans: async () => sum((await api("traces?limit=1000")).map(({ spans }) => spans)),
    readSpans,
    openTrace: async (id) => (await Promise.all([readSpans(id), api(`tree?id=${id}`)]))[0],
  };
}

/** On SQLite, its default. Its ports are free, since the namespace is new. */
async function phoenixBackend(): Promise<Backend> {
  const [HOME, url] = [temporaryFolder(), "http://127.0.0.1:6006"];
  const child = spawn(process.argv[2] as string, ["serve"], {
    cwd: HOME,
    env: {
      PATH: process.env.PATH,
      HOME,
      PHOENIX_HOST: "127.0.0.1",
      PHOENIX_TELEMETRY_ENABLED: "false",
      PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
      PHOENIX_DISABLE_AGENT_ASSISTANT: "true",
    },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let lastWords = "";
  child.stderr.on("data", (text) => {
    lastWords = `${lastWords}${text}`.slice(-2000);
  });
  process.once("exit", () => child.kill("SIGKILL"));
  await until(async () => {
    if (child.exitCode !== null)
      throw new Error(`Phoenix ended with ${child.exitCode} before it listened: ${lastWords}`);
    return (await fetch(`${url}/healthz`).catch(() => null))?.ok === true;
  }, 500);
  const readSpans = async (id: string): Promise<number> =>
    (await jsonFrom(`${url}/v1/projects/default/spans?trace_id=${id}`)).data.length;
  return {
    url,
    async storedSpans() {
      const { data } = await jsonFrom(`${url}/graphql`, { query: "{ projects { edges { node { recordCount } } } }" });
      return sum(data.projects.edges.map(({ node }) => node.recordCount));
    },
    readSpans,
    openTrace: readSpans,
    async stop() {
      child.kill("SIGKILL");
      await once(child, "exit");
      return Number.NaN;
    },
  };
}

async function msOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Sends one span in a trace of its own, and waits until it can be read. */
async function sendAndRead({ url, readSpans }: Backend, number: number): Promise<void> {
  const traceId = number.toString(16).padStart(32, "0");
  const body = toProtobuf(otlpRequest(otlpSpan(number, { traceId })));
  await fetch(`${url}/v1/traces`, { method: "POST", headers: { "content-type": "application/x-protobuf" }, body });
  await until(async () => (await readSpans(traceId)) === 1, 5);
}

const load = new Load({ requests: REQUESTS });
const { spans } = fromProtobuf(load.request(0), "Request").resourceSpans[0].scopeSpans[0];
const traceIds = [...new Set<string>(spans.map(({ traceId }) => traceId.toString("hex")))].slice(0, SAMPLES);

async function turnOf(backend: Backend) {
  try {
    // Whatever is loaded on first use is not timed.
    await sendAndRead(backend, 1);
    await backend.storedSpans();
    const ingestMs = await msOf(async () => {
      const sent = await send(backend, load, 0, REQUESTS);
      await until(async () => (await backend.storedSpans()) === sent + 1, 250);
    });
    const [readable, opened]: number[][] = [[], []];
    for (const [place, id] of traceIds.entries()) {
      readable.push(await msOf(() => sendAndRead(backend, place + 2)));
      const open = async (): Promise<void> => {
        if ((await backend.openTrace(id)) !== SPANS_PER_TRACE) throw new Error(`Trace ${id} is not whole.`);
      };
      opened.push(await msOf(open));
    }
    return { rate: (REQUESTS * BATCH * 1000) / ingestMs, readable: median(readable), opened: median(opened) };
  } finally {
    await backend.stop();
  }
}

if (!hasOnlyLoopback())
  throw new Error("Start this with `npm run bench -- --only phoenix`, which cuts off the network.");
const [ours, theirs]: Awaited<ReturnType<typeof turnOf>>[][] = [[], []];
for (let turn = 0; turn < TURNS; turn++) {
  theirs.push(await turnOf(await phoenixBackend()));
  ours.push(await turnOf(await spanloopBackend()));
}

const MEASURES = {
  rate: `Spans a second, until all ${integer(REQUESTS * BATCH)} can be read`,
  readable: "From sending a span until it can be read, ms",
  opened: `Opening a trace of ${SPANS_PER_TRACE} spans right after a write, ms`,
};
const rows = Object.entries(MEASURES).map(([measure, title]) => {
  const [own, other] = [ours, theirs].map((turns) => turns.map((taken) => taken[measure]));
  return [
    title,
    spread(own, integer),
    spread(other, integer),
    measure === "rate" ? ratios(own, other) : ratios(other, own),
  ];
});
console.log(markdownTable(["Measure", "spanloop", "Phoenix", "spanloop's speed against it"], rows));
