import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { spanloop } from "../support/cli.ts";
import { otlpRequest, otlpSpan } from "../support/otlp.ts";
import { scratch, scratchWorkspace, writeFiles } from "../support/scratch.ts";
import { startServe } from "../support/serve.ts";

const PATIENTLY = { timeout: 60_000, interval: 100 };

const post = (url: string, body: object, headers = {}) =>
  fetch(`${url}/v1/traces`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });

test("it prints its real ports, takes spans and files, and on SIGTERM stores all that it acknowledged", async () => {
  const cwd = scratch({ "observability/agent-trace/early/span.yaml": "span_id: early\noperation_name: early\n" });
  const { address, child, exited, output } = await startServe(cwd);
  expect(address).toMatchObject({
    http_url: `http://127.0.0.1:${address.http_port}`,
    grpc_port: expect.toSatisfy((port) => port > 0),
    watching: [join(cwd, "observability/agent-trace")],
  });
  const answers = Array.from({ length: 30 }, (_, place) =>
    post(address.http_url, otlpRequest(otlpSpan(place + 1))).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  await Promise.race(answers);
  writeFiles(cwd, { "observability/agent-trace/late/span.yaml": "span_id: late\noperation_name: late\n" });
  child.kill("SIGTERM");
  const acknowledged = (await Promise.all(answers)).filter(Boolean).length;

  expect(await exited).toBe(0);
  expect(JSON.parse(output.stdout)).toEqual(address);
  expect(output.stderr).toMatch(new RegExp(`Stopped: ${acknowledged} spans? received`));
  const { store } = scratchWorkspace({}, { cwd });
  expect(await store.query("select source, count(*) as spans from spans group by all order by all")).toEqual([
    { source: "otlp", spans: acknowledged },
    { source: "span-yaml", spans: 2 },
  ]);
});

test("changed settings come into force, broken ones do not, and an idle store is compacted", {
  tags: "slow",
}, async () => {
  const cwd = scratch();
  const { address, output } = await startServe(cwd, ["--no-grpc"], { SPANLOOP_TOKEN: "s3cret" });
  const attributes = [{ key: "prompt", value: { stringValue: "private" } }];
  writeFiles(cwd, { "spanloop.yaml": "redact: { attributes: [prompt] }\n" });
  await vi.waitUntil(() => output.stderr.includes("are in force"), PATIENTLY);
  writeFiles(cwd, { "spanloop.yaml": "redact: [\n" });
  await vi.waitUntil(() => output.stderr.includes("earlier ones stay in force"), PATIENTLY);

  const request = otlpRequest(otlpSpan(1, { attributes }));
  for (let tries = 0; tries < 3; tries++) expect((await post(address.http_url, request)).status).toBe(401);
  expect((await post(address.http_url, request, { authorization: "Bearer s3cret" })).status).toBe(200);
  await vi.waitUntil(() => readdirSync(join(cwd, ".spanloop/cold")).some((name) => name.includes("spans")), PATIENTLY);
  expect(output.stderr.match(/turned away/g)).toHaveLength(1);

  writeFiles(cwd, { "spanloop.yaml": "" });
  expect(await scratchWorkspace({}, { cwd }).store.query("select attributes from spans")).toEqual([{ attributes: {} }]);
});

test("a busy port ends it with one sentence, and leaves no store", async () => {
  const { address } = await startServe(scratch());
  const cwd = scratch();
  const { code, stderr } = await spanloop(cwd, ["serve", "--http", "0", "--grpc", String(address.grpc_port)]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^Error: Port \d+ is in use[^\n]+\n$/)]);
  expect(existsSync(join(cwd, ".spanloop"))).toBe(false);
});
