import type { IncomingMessage } from "node:http";
import { ACTIONS } from "../dashboard/actions.ts";
import type { Endpoint } from "../dashboard/endpoint.ts";
import { page } from "../dashboard/page.ts";
import { QUERIES } from "../dashboard/queries.ts";
import { messageOf, UserError } from "../model/errors.ts";
import { parseJson, toJson } from "../model/json.ts";
import { decode } from "../system/decode.ts";
import { maskSecrets } from "../text/secrets.ts";
import { encodingFor, json } from "./encodings.ts";
import { readBody } from "./read-body.ts";
import { Rejection } from "./rejection.ts";
import type { Route } from "./route.ts";

const MAX_ACTION_BYTES = 16 * 1024;

/** It holds no data, and a browser cannot send a bearer token with its first request, so the page asks for it. */
const home: Route = {
  method: "GET",
  path: "/",
  isOpen: true,
  async handle() {
    const { html, policy } = page();
    const headers = { "content-security-policy": `${policy}; frame-ancestors 'none'` };
    return { contentType: "text/html; charset=utf-8", body: html, headers };
  },
};

function apiRoutes(
  method: Route["method"],
  endpoints: Record<string, Endpoint>,
  inputOf: (request: IncomingMessage) => unknown,
): Route[] {
  return Object.entries(endpoints).map(([name, run]) => ({
    method,
    path: `/api/${name}`,
    async handle(request, { workspace }) {
      const input = await inputOf(request);
      try {
        return { contentType: json.contentType, body: toJson(await run(workspace, input)) };
      } catch (error) {
        throw new Rejection(error instanceof UserError ? "malformed" : "unavailable", maskSecrets(messageOf(error)));
      }
    },
  }));
}

function parametersOf({ url = "" }: IncomingMessage): unknown {
  return Object.fromEntries(new URLSearchParams(/\?(.*)/s.exec(url)?.[1]));
}

/** No form can send JSON, and another site's script would have to ask first, and be refused. */
async function bodyOf(request: IncomingMessage): Promise<unknown> {
  if (encodingFor(request.headers["content-type"]) !== json)
    throw new Rejection("unsupported", "Set Content-Type to application/json.");
  const body = await readBody(request, (bytes) => {
    if (bytes > MAX_ACTION_BYTES) throw new Rejection("tooLarge", `An action has at most ${MAX_ACTION_BYTES} bytes.`);
  });
  return parseJson(decode(body));
}

export const DASHBOARD_ROUTES: Route[] = [
  home,
  ...apiRoutes("GET", QUERIES, parametersOf),
  ...apiRoutes("POST", ACTIONS, bodyOf),
];
