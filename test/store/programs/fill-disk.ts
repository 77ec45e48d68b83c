// Sends spans to `serve` until the small file system of the working folder is full, frees room, and tells what it saw.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { CLI } from "../../support/cli.ts";
import { otlpRequest, otlpSpan } from "../../support/otlp.ts";

const BATCH = 200;
const cli = (...args) => execFileSync(process.execPath, [CLI, ...args], { encoding: "utf8" });
const stored = () => JSON.parse(cli("sql", "select sum(spans) as spans from traces", "--json"))[0].spans;

writeFileSync("ballast", Buffer.alloc(8_000_000));
const server = spawn(process.execPath, [CLI, "serve", "--http", "0", "--no-grpc", "--json"]);
try {
  const { http_url } = JSON.parse(String(await once(server.stdout, "data")));
  const send = (batch) =>
    fetch(`${http_url}/v1/traces`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(otlpRequest(...Array.from({ length: BATCH }, (_, n) => otlpSpan(batch * BATCH + n + 1)))),
    });

  let batch = 0;
  let answer = await send(batch);
  while (answer.ok) answer = await send(++batch);
  try {
    for (;;) appendFileSync("ballast", Buffer.alloc(4096));
  } catch {}
  const whileFull = { status: answer.status, message: (await answer.json()).message, stored: stored() };
  rmSync("ballast");
  const { status } = await send(batch);
  server.kill();
  await once(server, "exit");
  console.log(
    JSON.stringify({ acknowledged: batch * BATCH, batch: BATCH, whileFull, later: { status, stored: stored() } }),
  );
} finally {
  server.kill("SIGKILL");
}
