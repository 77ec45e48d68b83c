import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

// Every start pays for these, and they load several times faster as part of the bundle.
const bundled = ["@duckdb/node-api", "@exodus/bytes", "commander", "diff", "string-width", "yaml", "zod"];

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
  "command-line": "src/cli/command-line.ts",
  "full-hook": "src/integrations/claude-code/hook/full-hook.ts",
  index: "src/index.ts",
  sdk: "src/sdk/index.ts",
  worker: "src/server/worker/main.ts",
};
await build({
  ...common,
  entryPoints,
  outdir: "dist",
  splitting: true,
  external: Object.keys(dependencies).filter((name) => !bundled.includes(name)),
  // The bundled CommonJS packages call require().
  banner: { js: 'import{createRequire as __require_}from"node:module";const require=__require_(import.meta.url);' },
});
// One small file that needs no chunk, so that the guard and the hook answer before anything else is loaded.
const restLoadsLater = {
  name: "rest-loads-later",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/(command-line|full-hook)\.ts$/ }, ({ path }) => ({
      path: path.replace(/ts$/, "js"),
      external: true,
    })),
};
await build({ ...common, entryPoints: ["src/cli/main.ts"], outfile: "dist/cli.js", plugins: [restLoadsLater] });
chmodSync("dist/cli.js", 0o755);
for (const folder of ["views", "steps"]) {
  cpSync(`src/store/${folder}`, `dist/${folder}`, { recursive: true });
}
await import("./build-dashboard.mjs");

// Creating the views is most of the time that a new store takes, so the package brings a catalog that has them.
const store = mkdtempSync(join(tmpdir(), "spanloop-build-"));
const create = `const { store } = (await import("./dist/index.js")).openWorkspace({ cwd: ${JSON.stringify(store)}, db: "new" }); await store.create();`;
execFileSync(process.execPath, ["--input-type=module", "-e", create], { stdio: "inherit" });
const template = readdirSync(join(store, "new/gen")).find((name) => name.startsWith("template-"));
cpSync(join(store, "new/gen", template), join("dist", template));
rmSync(store, { recursive: true });

if (process.argv.includes("--types")) execFileSync("node_modules/.bin/tsc", { stdio: "inherit" });
