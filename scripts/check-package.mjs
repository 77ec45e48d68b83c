// Installs the package as users get it, from `npm pack` and from a git URL, and has each do the main job.
import { deepStrictEqual, match } from "node:assert";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "spanloop-package-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const run = (cwd, program, args, env = {}) =>
  execFileSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });

const tarball = run(".", "npm", ["pack", "--silent", "--pack-destination", scratch]).trim().split("\n").at(-1);
const origins = { "npm pack": join(scratch, tarball), "a git URL": `git+file://${resolve(".")}` };

for (const [place, [name, origin]] of Object.entries(origins).entries()) {
  const project = join(scratch, `project-${place}`);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(project, "npm", ["install", "--silent", origin]);
  const bin = (program) => join(project, "node_modules", ".bin", program);
  const json = (...args) => JSON.parse(run(project, bin("spanloop"), [...args, "--json"]));

  const server = spawn(bin("spanloop"), ["serve", "--http", "0", "--grpc", "0", "--json"], {
    cwd: project,
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const { http_url } = JSON.parse(await once(server.stdout, "data"));
    cpSync("examples/agent-team/team.mjs", join(project, "team.mjs"));
    run(project, process.execPath, ["team.mjs"], { OTEL_EXPORTER_OTLP_ENDPOINT: http_url });
    match(await (await fetch(http_url)).text(), /<script/);
  } finally {
    server.kill();
  }
  await once(server, "exit");

  const { rows, compliance } = json("stats");
  deepStrictEqual([rows.length > 2, compliance.allowed > 0, json("sequences").length > 0], [true, true, true]);
  match(run(project, bin("loop"), ["version"]), /^loop v/);
  // The receiver's answer comes from a worker process, which the installed package must find and start.
  const program = `import { openWorkspace, startReceiver, stats } from "spanloop";
    const workspace = openWorkspace();
    const receiver = await startReceiver(workspace);
    const served = await (await fetch(receiver.httpUrl + "/api/stats")).json();
    await receiver.close();
    console.log(JSON.stringify([served.rows.length, (await stats(workspace)).rows.length]));`;
  deepStrictEqual(JSON.parse(run(project, process.execPath, ["--input-type=module", "-e", program])), [
    rows.length,
    rows.length,
  ]);
  console.log(`Installed from ${name}: it receives traces, analyses them and serves the dashboard.`);
}
