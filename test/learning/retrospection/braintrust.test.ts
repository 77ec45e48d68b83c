import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { retrospect } from "../../../src/learning/retrospection/retrospect.ts";
import { fetchTrace } from "../../../src/sources/braintrust/client.ts";
import { scratchWorkspace } from "../../support/scratch.ts";
import { ingested, Transcript } from "../../support/transcripts.ts";

const row = (id: string, second: number, type: string, fields: object) => ({
  id,
  span_id: id,
  root_span_id: "s1",
  span_parents: ["turn"],
  _xact_id: "1000",
  created: `2026-03-01T00:00:0${second}Z`,
  span_attributes: { name: id, type },
  metrics: { start: 1772323200 + second, end: 1772323200.5 + second },
  ...fields,
});
const shell = (command: string) => ({ input: { command }, metadata: { tool_name: "Bash" } });

const ROWS = [
  row("b", 4, "tool", shell("uv run pytest")),
  row("a", 3, "tool", { ...shell("pytest"), error: "pytest: command not found" }),
  row("a", 3, "tool", { ...shell("pytest"), _xact_id: "999" }),
  row("c", 5, "tool", { ...shell("ls"), metrics: null }),
  row("turn", 1, "task", { span_parents: ["s1"], input: "Fix the login" }),
  row("s1", 0, "task", { span_parents: null }),
];

/** The documented API on loopback: two rows a page, after `limited` answers of 429. */
async function standIn(limited = 0, retryAfter = "0") {
  let refusals = 0;
  const server = createServer(async (request, response) => {
    const send = (status: number, body: object, headers = {}) =>
      response.writeHead(status, headers).end(JSON.stringify(body));
    if (request.headers.authorization !== "Bearer key") return send(401, {});
    if (request.method === "GET")
      return send(200, { objects: request.url === "/v1/project?project_name=claude-code" ? [{ id: "p1" }] : [] });
    if (refusals++ < limited) return send(429, {}, { "retry-after": retryAfter });
    const { query } = (await json(request)) as { query: string };
    const match = /^SELECT \* FROM project_logs\('p1'\) WHERE root_span_id = 's1' LIMIT \d+(?: OFFSET '(\d+)')?$/.exec(
      query,
    );
    if (request.url !== "/btql" || !match) return send(400, {});
    const start = Number(match[1] ?? 0);
    return send(200, { data: ROWS.slice(start, start + 2) }, { "x-bt-cursor": String(start + 2) });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const envOf = (url: string, key: string) => ({
  env: { ...process.env, BRAINTRUST_API_URL: url, BRAINTRUST_API_KEY: key },
});

test("a session is fetched page by page, each row in its newest version, and a missing error is no success", async () => {
  const workspace = scratchWorkspace({}, envOf(await standIn(1), "key"));
  expect((await retrospect(workspace, { target: "s1", braintrust: true }))?.retrospection).toMatchObject({
    session_id: "s1",
    intent: "Fix the login",
    outcome: "unknown",
    learnings: [{ subject: { failed: "pytest", worked: "uv run pytest" } }],
  });
  expect(await workspace.store.query("select list(outcome order by start_time) as outcomes from tool_calls")).toEqual([
    { outcomes: ["failure", "success", "unknown"] },
  ]);
});

test("it waits as long as Retry-After says, and gives up in the end", async () => {
  const waits: number[] = [];
  const options = { key: "key", project: "claude-code", wait: async (ms: number) => waits.push(ms) };
  expect(await fetchTrace({ ...options, url: await standIn(2, "7") }, "s1")).toHaveLength(5);
  expect(waits).toEqual([7000, 7000]);
  await expect(fetchTrace({ ...options, url: await standIn(99) }, "s1")).rejects.toThrow("429");
  await expect(fetchTrace({ ...options, url: await standIn() }, "s1' or '1")).rejects.toThrow(
    "cannot be one of its ids",
  );
});

test.each([
  ["", ["BRAINTRUST_API_KEY is not set, so local data is used."]],
  ["wrong", ["Braintrust failed (it answered 401, so check BRAINTRUST_API_KEY), so local data is used."]],
  ["key", []],
])("with the key %j a session that has a transcript counts once", { tags: "slow" }, async (key, expected) => {
  const workspace = await ingested([new Transcript().user("Local task").passes("ls")], envOf(await standIn(), key));
  const notes: string[] = [];
  const result = await retrospect(workspace, { target: "s1", braintrust: true, onNote: (note) => notes.push(note) });
  expect([result?.retrospection.intent, notes]).toEqual(["Local task", expected]);
  expect(await workspace.store.query("select count(*) as calls from tool_calls")).toEqual([{ calls: 1 }]);
});
