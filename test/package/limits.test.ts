// @module-tag slow
// Input past a limit is refused in plain words by a process whose heap is far smaller than the input would grow to.
import { closeSync, ftruncateSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { spanloop, spanloopJson } from "../support/cli.ts";
import { otlpRequest, otlpSpan } from "../support/otlp.ts";
import { scratch } from "../support/scratch.ts";
import { startServe } from "../support/serve.ts";

const env = { NODE_OPTIONS: "--max-old-space-size=128" };
const RECORD = '{"id": "good", "task": "t", "outcome": "success"}\n';

test("a request that inflates to a gigabyte gets 413, and the next one is stored", async () => {
  const { address } = await startServe(scratch(), [], env);
  const post = (body) =>
    fetch(`${address.http_url}/v1/traces`, {
      method: "POST",
      headers: { "content-type": "application/json", "content-encoding": "gzip" },
      body,
    });
  const member = gzipSync(Buffer.alloc(10_000_000, " "));
  expect((await post(Buffer.concat(Array(100).fill(member)))).status).toBe(413);
  expect((await post(gzipSync(JSON.stringify(otlpRequest(otlpSpan(1)))))).status).toBe(200);
});

test("YAML aliases, deep nesting and an endless line are refused by name, and the good records are stored", async () => {
  const levels = Array.from({ length: 12 }, (_, n) => `  l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]`);
  const cwd = scratch({
    "span.yaml": `span_id: a\noperation_name: b\nattributes:\n  l0: &l0 x\n${levels.join("\n")}\n`,
    "deep.jsonl": `${RECORD}{"id": "deep", "task": "t", "outcome": "success", "metadata": ${"[".repeat(200_000)}${"]".repeat(200_000)}}\n`,
  });
  const file = openSync(join(cwd, "long.jsonl"), "w");
  writeSync(file, `${RECORD}{"id": "${"x".repeat(70_000)}`);
  ftruncateSync(file, 400_000_000);
  closeSync(file);

  const { code, stderr } = await spanloop(cwd, ["ingest", "span.yaml", "deep.jsonl", "long.jsonl"], { env });
  expect(code, stderr).toBe(1);
  expect(stderr).toMatch(/span\.yaml.*alias/i);
  expect(stderr).toMatch(/deep\.jsonl line 2.*256/);
  expect(stderr).toMatch(/long\.jsonl line 2.*256\.0 MB/);
  expect(await spanloopJson(cwd, ["sql", "select id from runs"])).toEqual([{ id: "good" }]);
});
