import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ownCommand } from "../../../src/system/package.ts";
import { BATCH, type Load } from "./load.ts";
import { watchMemory } from "./memory.ts";

const CONNECTIONS = 8;
const RESEND_EVERY = 50;

export interface Receiver {
  url: string;
  headers?: Record<string, string>;
  /** Resolves once everything that was acknowledged is in its final place. Gives the peak memory of it and its children, where Linux tells it. */
  stop(signal?: NodeJS.Signals): Promise<number>;
}

const scratch = mkdtempSync(join(tmpdir(), "spanloop-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function temporaryFolder(): string {
  return mkdtempSync(join(scratch, "run-"));
}

async function start(command: string[], cwd: string): Promise<Receiver> {
  const child = spawn(command[0] as string, command.slice(1), { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const { http_url } = JSON.parse(String(await once(child.stdout, "data")));
  const peakBytes = watchMemory(child.pid as number);
  return {
    url: http_url,
    async stop(signal = "SIGTERM") {
      const peak = peakBytes();
      child.kill(signal);
      await once(child, "exit");
      return peak;
    },
  };
}

export const startSpanloop = (folder: string): Promise<Receiver> =>
  start([...ownCommand(), "serve", "--http", "0", "--no-grpc", "--json"], folder);

export function startPeer(kind: "no-op" | "baseline"): Promise<Receiver> {
  const program = fileURLToPath(new URL("peer.ts", import.meta.url));
  return start([process.execPath, "--import", import.meta.resolve("tsx"), program, kind], temporaryFolder());
}

/** Sends the requests from `first` up to `end`, and gives the number of distinct spans. */
export async function send({ url, headers }: Receiver, load: Load, first: number, end: number): Promise<number> {
  const agent = new Agent({ keepAlive: true });
  const post = (body: Buffer): Promise<void> =>
    new Promise((resolve, reject) => {
      const options = { method: "POST", agent, headers: { "content-type": "application/x-protobuf", ...headers } };
      request(`${url}/v1/traces`, options, (response) => {
        const { statusCode } = response;
        response.resume().on("end", () => {
          if (statusCode === 503) setTimeout(() => post(body).then(resolve, reject), 100);
          else if (statusCode === 200) resolve();
          else reject(new Error(`${url} answered ${statusCode}`));
        });
      })
        .on("error", reject)
        .end(body);
    });
  let next = first;
  const sender = async (): Promise<void> => {
    while (next < end) {
      const number = next++;
      await post(load.request(number));
      if (number % RESEND_EVERY === RESEND_EVERY - 1) await post(load.request(number));
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, sender));
  agent.destroy();
  return (end - first) * BATCH;
}
