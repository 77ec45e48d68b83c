// The command's code is a few CommonJS bundles in dist/, each with the bytecode that V8 made of it during the build.
// Node 20 has no compile cache of its own, and compiling takes longer than most commands work.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const loaded = new Map<string, { script: Script; exports: unknown }>();

const urlOf = (name: string): string => new URL(`${name}.cjs`, import.meta.url).href;

/** Another Node finds no bytecode, and compiles the source as usual. */
const bytecodeOf = (name: string): string =>
  `${fileURLToPath(urlOf(name))}.${process.version}-${process.platform}-${process.arch}.bytecode`;

export function loadBundle(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const url = urlOf(name);
  const filename = fileURLToPath(url);
  const cachedData = existsSync(bytecodeOf(name)) ? readFileSync(bytecodeOf(name)) : undefined;
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(url), url, loadBundle);
  loaded.set(name, { script, exports: module.exports });
  return module.exports;
}

/** Keeps what has been compiled of each bundle so far. */
export function saveBytecode(): void {
  for (const [name, { script }] of loaded) writeFileSync(bytecodeOf(name), script.createCachedData());
}
