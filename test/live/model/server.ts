// A scripted model on loopback. It also hands a team's driver its tasks, and tells it when to cancel one.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { chatCompletions } from "./chat-completions.ts";
import type { OfferedTool } from "./delegation.ts";
import { Player, type Reply } from "./player.ts";
import { responses } from "./responses.ts";
import type { Script } from "./scenario.ts";

/** One wire format of a model. */
export interface Api {
  read(request): { instructions: string; tools: OfferedTool[] };
  write(request, reply: Extract<Reply, { calls }>): { whole: object; events: { event?: string; data: string }[] };
}

const APIS: Record<string, Api> = { "/v1/chat/completions": chatCompletions, "/v1/responses": responses };

export async function startModel(scripts: Script[]) {
  const players: Player[] = [];
  /** Requests that the script has no answer to. */
  const faults: string[] = [];
  let hasHung = () => {};
  const hung = new Promise<void>((resolve) => {
    hasHung = resolve;
  });

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const send = (status: number, body: unknown) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (request.url === "/next-task") {
      const script = scripts[players.length];
      if (script) players.push(new Player(script));
      const cancel = Object.values(script?.steps ?? {}).some((steps) => steps.some((step) => "hang" in step));
      return send(200, script ? { task: script.task, cancel } : null);
    }
    if (request.url === "/when-to-cancel") return hung.then(() => send(200, {}));

    const api = APIS[request.url ?? ""];
    if (!api) throw new Error(`Nothing is served at ${request.url}`);
    const body = await json(request);
    const { instructions, tools } = api.read(body);
    const reply = players.at(-1).reply(instructions, tools);
    if ("hang" in reply) return hasHung();
    if ("fail" in reply) return send(400, { error: { message: reply.fail, type: "invalid_request_error" } });
    const { whole, events } = api.write(body, reply);
    if (!body.stream) return send(200, whole);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map(({ event, data }) => `${event ? `event: ${event}\n` : ""}data: ${data}\n\n`).join(""));
  }

  const server = createServer((request, response) =>
    handle(request, response).catch((error) => {
      faults.push(error.message);
      response.writeHead(400).end();
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    faults,
    /** The log of each run so far. */
    runs: () => players.map(({ log }) => log),
    close: () => server.close().closeAllConnections(),
  };
}
