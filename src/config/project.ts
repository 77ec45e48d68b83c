import { join, resolve } from "node:path";
import { UserError } from "../model/errors.ts";
import type { Settings } from "../model/schemas/spanloop.ts";
import type { UserConfig } from "../model/schemas/user-config.ts";
import type { SpawnPolicy } from "../model/spawn-rule.ts";
import { readText } from "../system/files.ts";
import { checkedFile, parsedFile, type Remembering } from "./checked-file.ts";
import { locate, type Places, type ProjectOptions } from "./locate.ts";
import { loadSpawnPolicy } from "./spawn-policy.ts";

export interface Project extends Places {
  settings: Settings;
  spawnPolicy: SpawnPolicy;
  env: NodeJS.ProcessEnv;
  /** What it was loaded with, so that a long-running process can load it again. */
  options: ProjectOptions;
}

export function loadProject(given: ProjectOptions = {}, remembering?: Remembering): Project {
  const options = { ...given, cwd: resolve(given.cwd ?? ".") };
  const places = locate(options);
  const text = readText(places.configPath);
  if (text === null && options.config !== undefined)
    throw new UserError(`The settings file ${places.configPath} does not exist.`);
  const settings = checkedFile(places, { kind: "settings", path: places.configPath, text }, remembering);
  const spawnPolicy = loadSpawnPolicy(places, settings, options.registry && resolve(options.cwd, options.registry));
  return { ...places, settings, spawnPolicy, env: options.env ?? process.env, options };
}

export function userConfigPath({ env, home }: Project): string {
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "spanloop", "config.yaml");
}

export function loadUserConfig(project: Project): UserConfig {
  const path = userConfigPath(project);
  // It names programs and hosts, so it is never taken from a cache in the project.
  return parsedFile("user", path, readText(path) ?? "");
}
