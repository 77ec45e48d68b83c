import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { spanFoldersOf } from "../../intake/new-files.ts";
import { serve } from "../../server/serve.ts";
import type { CommandDefinition } from "../command.ts";
import { port, within } from "../flags.ts";
import { remarksOn } from "../render/ingest.ts";
import { type Listening, listeningText, stoppedText } from "../render/serve.ts";

interface Options {
  http: number;
  grpc: number | false;
  host: string;
  token?: string;
  watch?: string[] | false;
  maxRequest: number;
}

const MIB = 1024 * 1024;

/** The heap is small and buffers come and go fast, which V8 would answer with four full collections a second. */
const ROOMY_HEAP = "--heap-growing-percent=300";

/** Fires on Ctrl-C or SIGTERM. A later one ends the process at once, but not the echo that `npm start` forwards. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  const names = ["SIGINT", "SIGTERM"];
  const onSignal = (): void => {
    stop.abort();
    for (const name of names) setTimeout(() => process.off(name, onSignal), 1000).unref();
  };
  for (const name of names) process.on(name, onSignal);
  return stop.signal;
}

export default {
  configure(command) {
    const another = (folder: string, earlier?: string[] | false): string[] => [...(earlier || []), folder];
    command
      .option("--http <port>", "the port for OTLP over HTTP; 0 takes a free one", port, 4318)
      .option("--grpc <port>", "the port for OTLP over gRPC; 0 takes a free one", port, 4317)
      .option("--no-grpc", "do not listen for gRPC")
      .option("--host <address>", "the address to listen on; any but loopback needs a token", "127.0.0.1")
      .option("--token <text>", "the bearer token that senders must show (default: $SPANLOOP_TOKEN)")
      .option(
        "--watch <folder>",
        "a folder of span files; repeat for more (default: observability/agent-trace)",
        another,
      )
      .option("--no-watch", "watch no folder")
      .option("--max-request <MiB>", "the largest request, also after inflating", within(1, 500), 64);
  },
  examples: [
    "spanloop serve",
    "spanloop serve --http 14318 --no-grpc --watch traces",
    "SPANLOOP_TOKEN=$(cat token.txt) spanloop serve --host 0.0.0.0",
  ],
  async run({ options }, context) {
    setFlagsFromString(ROOMY_HEAP);
    const workspace = await context.workspace();
    const { project } = workspace;
    const watch = options.watch === false ? [] : (options.watch ?? spanFoldersOf(project));
    const token = options.token ?? project.env.SPANLOOP_TOKEN;
    for (const folder of watch.filter((path) => !existsSync(path)))
      context.note(`Note: ${folder} does not exist yet. It is read once it does.`);

    const received = await serve(workspace, {
      httpPort: options.http,
      grpcPort: options.grpc === false ? undefined : options.grpc,
      host: options.host,
      token,
      maxRequestBytes: options.maxRequest * MIB,
      watch,
      signal: stopSignal(),
      note: (text) => context.note(text),
      onFiles(result) {
        for (const remark of remarksOn(result)) context.note(remark);
      },
      onListening({ httpUrl, httpPort, grpcUrl, grpcPort }) {
        const listening: Listening = {
          http_url: httpUrl,
          http_port: httpPort,
          grpc_url: grpcUrl,
          grpc_port: grpcPort,
          needs_token: Boolean(token?.trim()),
          store: project.storePath,
          watching: watch.map((folder) => resolve(folder)),
          pid: process.pid,
        };
        context.print(listening, listeningText);
      },
    });
    context.note(stoppedText(received));
  },
} satisfies CommandDefinition<Options>;
