import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached, condaTools, run } from "../../test/live/install/cache.ts";
import { LOOPBACK_ONLY } from "../../test/live/loopback-only.ts";
import { temporaryFolder } from "./support/receivers.ts";

const VERSION = "20.26.1";
/** The SDK is that of Phoenix's own container. With later ones it does not start. */
const PACKAGES = [`arize-phoenix==${VERSION}`, "opentelemetry-sdk==1.45.0"];

/** Installs a copy of its own, and measures where only loopback exists: Phoenix's gRPC port binds every interface. */
export default function phoenix(): string {
  if (["micromamba", "unshare", "ip"].some((program) => spawnSync(program, ["-V"]).error))
    return "### Phoenix\n\nNot measured: it needs Linux, with `micromamba`, `unshare` and `ip`.";
  const venv = cached("phoenix", PACKAGES, (folder) => {
    const tools = condaTools("nodejs=24", "python=3.12", "uv");
    run([join(tools, "uv"), "venv", "--python", join(tools, "python"), folder]);
    run([join(tools, "uv"), "pip", "install", "--python", folder, ...PACKAGES]);
  });
  const program = fileURLToPath(new URL("support/against-phoenix.ts", import.meta.url));
  const command = [process.execPath, "--import", import.meta.resolve("tsx"), program, join(venv, "bin", "phoenix")];
  const table = execFileSync("unshare", [...LOOPBACK_ONLY, ...command], {
    env: { PATH: process.env.PATH, HOME: temporaryFolder() },
    stdio: ["ignore", "pipe", "inherit"],
  });
  return `### Phoenix ${VERSION}\n\n${table}`;
}
