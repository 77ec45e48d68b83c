import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { cached, condaTools, run, TODAY } from "../install/cache.ts";

const MANIFEST = new URL("../../../collector-config/builder-manifest.yaml", import.meta.url);
const BUILDER = "go.opentelemetry.io/collector/cmd/builder";
const CORE = "go.opentelemetry.io/collector/otelcol";
const RELEASE = /v0\.\d+\.\d+/g;

/** What Go needs to reach its modules. */
const NETWORK_SETTING = /^(PATH|SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY|GO(PROXY|SUMDB|TOOLCHAIN))$/i;

export interface Installation {
  otelcol: string;
  /** The folder of `spark-submit`, and of its Python. */
  sparkTools: string;
}

/** Needs Go, and Spark needs Java. */
export function installCollector(newest: boolean): Installation {
  const manifest = readFileSync(MANIFEST, "utf8");
  const folder = cached("otelcol", [parse(manifest), newest && TODAY], (into) => build(into, manifest, newest));
  return {
    otelcol: join(folder, "otelcol"),
    sparkTools: condaTools("python=3.12", "pyspark=4.1"),
  };
}

function build(folder: string, manifest: string, newest: boolean) {
  const home = join(folder, "home");
  mkdirSync(home, { recursive: true });
  const network = Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK_SETTING.test(name)));
  const env = { ...network, HOME: home, CGO_ENABLED: "0", GOFLAGS: "-modcacherw -buildvcs=false", GOGC: "400" };
  const go = (...args: string[]) => run(["go", ...args], { cwd: home, env });
  go("telemetry", "off");

  const release = newest ? newestRelease(manifest, go) : manifest.match(RELEASE)?.[0];
  writeFileSync(join(home, "manifest.yaml"), manifest.replace(RELEASE, `${release}`));
  // Without optimisation and debug data, it compiles sooner.
  go("run", `${BUILDER}@${release}`, "--config", "manifest.yaml", "--gcflags", "all=-N -l -dwarf=false");
  const { dist } = parse(manifest);
  renameSync(join(home, dist.output_path, dist.name), join(folder, "otelcol"));
  rmSync(home, { recursive: true });
}

/** The modules must be of one release, and they are not all published at the same moment. */
function newestRelease(manifest: string, go: (...args: string[]) => string) {
  const parts = [...manifest.matchAll(/gomod: (\S+)/g)].map(([, module]) => module);
  const lists = go("list", "-m", "-versions", BUILDER, CORE, ...parts)
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  return lists[0].findLast((version) => lists.every((list) => list.includes(version)));
}
