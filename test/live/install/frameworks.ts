import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderOf, type Setup } from "../frameworks/setups.ts";
import { cached, condaTools, run, TODAY } from "./cache.ts";

const runtimes = () => condaTools("nodejs=24", "python=3.12", "uv");

export interface Installation {
  /** Holds `node_modules`, or is a Python environment. */
  folder: string;
  interpreter: string;
}

export function installFramework(setup: Setup, newest: boolean): Installation {
  return (setup.language === "python" ? installPython : installJavaScript)(folderOf(setup), setup.folder, newest);
}

function installJavaScript(source: string, name: string, newest: boolean): Installation {
  const manifest = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
  const lock = join(source, "package-lock.json");
  const folder = cached(name, newest ? [manifest, TODAY] : readFileSync(lock, "utf8"), (cwd) => {
    mkdirSync(cwd);
    if (newest) for (const dependency in manifest.dependencies) manifest.dependencies[dependency] = "latest";
    else cpSync(lock, join(cwd, "package-lock.json"));
    writeFileSync(join(cwd, "package.json"), JSON.stringify(manifest));
    const env = { ...process.env, PATH: `${runtimes()}:${process.env.PATH}` };
    run(["npm", newest ? "install" : "ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd, env });
  });
  return { folder, interpreter: join(runtimes(), "node") };
}

function installPython(source: string, name: string, newest: boolean): Installation {
  const requirements = join(source, newest ? "requirements.in" : "requirements.txt");
  const uv = join(runtimes(), "uv");
  const folder = cached(name, [readFileSync(requirements, "utf8"), newest && TODAY], (venv) => {
    run([uv, "venv", "--python", join(runtimes(), "python"), venv]);
    run([uv, "pip", "install", "--python", venv, "--compile-bytecode", "-r", requirements]);
  });
  return { folder, interpreter: join(folder, "bin", "python") };
}
