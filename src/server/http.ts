import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { checkSite, checkToken } from "./access.ts";
import { encodingFor, json } from "./encodings.ts";
import { type Listener, type ListenOptions, listenError } from "./listener.ts";
import { REASONS, Rejection } from "./rejection.ts";
import type { Reply, Services } from "./route.ts";
import { ROUTES } from "./routes.ts";

const MAX_CONNECTIONS = 1024;
/** Longer than senders keep an idle connection (Go: 90 s), so that none writes into one that is closing. */
const KEEP_ALIVE_MS = 120_000;
const COMMON_HEADERS = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "cross-origin-resource-policy": "same-origin",
};

export async function listenHttp(services: Services, options: ListenOptions): Promise<Listener> {
  const { readTimeoutMs } = services.exports.limits;
  const timeouts = {
    requestTimeout: readTimeoutMs,
    headersTimeout: readTimeoutMs / 4,
    connectionsCheckingInterval: readTimeoutMs / 20,
    keepAliveTimeout: KEEP_ALIVE_MS,
  };
  const server = createServer(timeouts, async (request, response) => {
    const { status, contentType, body, headers } = await answer(request, services, options.token);
    // What is left of a rejected body is read and dropped: a sender that is cut off never sees the answer.
    request.resume();
    if (!server.listening) response.setHeader("connection", "close");
    const content = { "content-type": contentType, "content-length": Buffer.byteLength(body) };
    response.writeHead(status, { ...COMMON_HEADERS, ...content, ...headers }).end(body);
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(options.port, options.host), "listening").catch((error: unknown) => {
    throw listenError(error, options, "--http");
  });
  server.on("error", (error) => services.exports.onProblem(`A connection failed: ${error.message}`));
  return {
    port: (server.address() as AddressInfo).port,
    drain: () => new Promise((resolve) => server.close(() => resolve())),
    abort: () => server.closeAllConnections(),
  };
}

async function answer(
  request: IncomingMessage,
  services: Services,
  token?: string,
): Promise<Reply & { status: number }> {
  try {
    checkSite(request.headers, token);
    // An endpoint that ends in a slash gives //v1/traces.
    const path = (request.url ?? "")
      .replace(/\?.*/s, "")
      .replace(/\/+/g, "/")
      .replace(/(.)\/$/, "$1");
    const routes = ROUTES.filter((route) => route.path === path);
    const route = routes.find(({ method }) => method === (request.method === "HEAD" ? "GET" : request.method));
    if (!route?.isOpen) checkToken(request.headers.authorization, token);
    if (route) return { status: 200, ...(await route.handle(request, services)) };
    if (routes.length === 0) throw new Rejection("notFound", "Nothing is at this path. Traces go to POST /v1/traces.");
    const allow = routes.map(({ method }) => method).join(", ");
    throw new Rejection("wrongMethod", `${path} takes ${allow} only.`, { allow });
  } catch (error) {
    const { reason, message, headers } = services.exports.reject(error);
    const encoding = encodingFor(request.headers["content-type"]) ?? json;
    return {
      status: REASONS[reason].http,
      contentType: encoding.contentType,
      body: encoding.status(REASONS[reason].grpc, message),
      headers: reason === "unavailable" ? { "retry-after": "1", ...headers } : headers,
    };
  }
}
