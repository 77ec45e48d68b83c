import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { buildCommand, REQUIRE } from "./build-command.mjs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

// These are native, read files of their own, or must be one copy with the user's. The rest load faster in a bundle.
const UNBUNDLED = /^(@duckdb\/node-bindings|sql\.js|@(grpc|modelcontextprotocol|opentelemetry)\/.*)$/;
const external = Object.keys(dependencies).filter((name) => UNBUNDLED.test(name));

rmSync("dist", { recursive: true, force: true });

const common = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  minifySyntax: true,
  minifyWhitespace: true,
  logLevel: "warning",
};

const entryPoints = {
  "load-bundle": "src/system/load-bundle.ts",
  index: "src/index.ts",
  sdk: "src/sdk/index.ts",
  worker: "src/server/worker/main.ts",
};
await build({
  ...common,
  entryPoints,
  outdir: "dist",
  splitting: true,
  external,
  banner: REQUIRE,
});
for (const folder of ["views", "steps"]) {
  cpSync(`src/store/${folder}`, `dist/${folder}`, { recursive: true });
}
await buildCommand(common, external);
await import("./build-dashboard.mjs");

const project = mkdtempSync(join(tmpdir(), "spanloop-build-"));
const prompt = { hook_event_name: "UserPromptSubmit", session_id: "warm-up", prompt: "Fix the login redirect" };
const env = { PATH: process.env.PATH, HOME: project, SPANLOOP_DB: "store" };
execFileSync(process.execPath, [resolve("scripts/warm-up.mjs")], {
  cwd: project,
  env,
  input: JSON.stringify(prompt),
  stdio: "pipe",
});
// Creating the views is most of the time that a new store takes, so the package brings a catalog that has them.
const template = readdirSync(join(project, "store/gen")).find((name) => name.startsWith("template-"));
cpSync(join(project, "store/gen", template), join("dist", template));
rmSync(project, { recursive: true });

if (process.argv.includes("--types")) execFileSync("node_modules/.bin/tsc", { stdio: "inherit" });
