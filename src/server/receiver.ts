// The OTLP receiver. A sender is told "accepted" only once its spans are durable; a passing fault tells it to retry.
import { UserError } from "../model/errors.ts";
import type { Workspace } from "../store/workspace.ts";
import { isLoopback } from "./access.ts";
import { ExportService, type Limits, type Received } from "./export-service.ts";
import { listenHttp } from "./http.ts";
import { authorityOf, type Listener } from "./listener.ts";
import { Worker } from "./worker/worker.ts";

export interface ReceiverOptions extends Partial<Limits> {
  /** 0, the default, takes a free port. */
  httpPort?: number;
  /** Without it there is no gRPC. 0 takes a free port. */
  grpcPort?: number;
  host?: string;
  /** The bearer token that senders must show. A host other than loopback needs one. */
  token?: string;
  /** Told of each span refused and each request turned away. */
  onProblem?(problem: string): void;
}

export interface Receiver {
  /** The value for OTEL_EXPORTER_OTLP_ENDPOINT. */
  httpUrl: string;
  httpPort: number;
  grpcUrl: string | null;
  grpcPort: number | null;
  received: Readonly<Received>;
  /** Takes no new requests, and resolves when those under way are stored and answered. */
  close(): Promise<void>;
}

const MIB = 1024 * 1024;
const DRAIN_MS = 8000;

export async function startReceiver(workspace: Workspace, options: ReceiverOptions = {}): Promise<Receiver> {
  const { maxRequestBytes = 64 * MIB, maxQueueBytes = 64 * MIB, readTimeoutMs = 60_000 } = options;
  const host = (options.host ?? "localhost").replace(/^localhost$/i, "127.0.0.1").replace(/^\[(.*)\]$/, "$1");
  const token = options.token?.trim() || undefined;
  if (token === undefined && !isLoopback(host))
    throw new UserError(
      `Other machines can reach ${host || "every address"}, so it needs a token. Set SPANLOOP_TOKEN to a long random text.`,
    );

  const limits = { maxRequestBytes, maxQueueBytes, readTimeoutMs };
  const exports = new ExportService(workspace.store, limits, options.onProblem ?? (() => {}));
  const worker = new Worker(workspace);
  const http = await listenHttp({ workspace, exports, worker }, { host, token, port: options.httpPort ?? 0 });
  let grpc: Listener | undefined;
  const close = async (): Promise<void> => {
    const listeners = grpc ? [http, grpc] : [http];
    // A sender that is cut off has no answer, so it still holds its spans.
    const deadline = setTimeout(() => {
      for (const listener of listeners) listener.abort();
    }, DRAIN_MS);
    await Promise.all(listeners.map((listener) => listener.drain()));
    clearTimeout(deadline);
    await Promise.all([workspace.store.drained(), worker.close()]);
  };
  try {
    if (options.grpcPort !== undefined)
      grpc = await (await import("./grpc.ts")).listenGrpc(exports, { host, token, port: options.grpcPort });
  } catch (error) {
    await close();
    throw error;
  }

  const reachable = host === "0.0.0.0" || host === "::" ? "localhost" : host;
  return {
    httpUrl: `http://${authorityOf(reachable, http.port)}`,
    httpPort: http.port,
    grpcUrl: grpc ? `http://${authorityOf(reachable, grpc.port)}` : null,
    grpcPort: grpc?.port ?? null,
    received: exports.received,
    close,
  };
}
