import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { cached, run } from "../install/cache.ts";

/** One commit for each format of the store that users have. */
const RELEASES = ["3e9bb1c"];

/** Builds each release from this repository's history, and gives the paths of their commands. */
export function installReleases() {
  return RELEASES.map((commit) => {
    const folder = cached("release", commit, (cwd) => {
      mkdirSync(cwd);
      run(["git", "archive", "--output", join(cwd, "source.tar"), commit]);
      run(["tar", "-xf", "source.tar"], { cwd });
      run(["npm", "ci", "--no-audit", "--no-fund"], { cwd });
    });
    return { commit, cli: join(folder, "dist", "cli.js") };
  });
}
