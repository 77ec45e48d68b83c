// Loading a YAML parser and a schema takes twice as long as starting Node. The guard runs before every spawn, so it
// keeps the checked settings in a cache, beside the exact text that they came from.
import { dirname, join, resolve } from "node:path";
import { isObject, parseJson, toJson } from "../model/json.ts";
import type { Settings } from "../model/schemas/spanloop.ts";
import type { spawnSettings } from "../model/settings/spawns.ts";
import type { SpawnPolicy } from "../model/spawn-rule.ts";
import { makeIgnoredFolder, readText, updateFile } from "../system/files.ts";
import { packageVersion } from "../system/package.ts";
import { locate, type Places, type ProjectOptions } from "./locate.ts";
import { loadSpawnPolicy } from "./spawn-policy.ts";
import { storeExists } from "./store-folder.ts";

type SpawnSettings = Pick<Settings, Exclude<keyof typeof spawnSettings, "handoffs">>;

/** The part of a project that the guard needs. */
export interface SpawnProject extends Places {
  settings: SpawnSettings;
  spawnPolicy: SpawnPolicy;
}

const DEFAULTS: SpawnSettings = { allowed_spawns: {}, agents: {}, exceptions: [], enforce: false, strict: false };

/** As `loadProject`, with no parser. Null when the settings file has not been remembered as it stands. */
export function recallSpawnProject(options: ProjectOptions): SpawnProject | null {
  const places = locate(options);
  const text = readText(places.configPath);
  const settings = text === null ? options.config === undefined && DEFAULTS : recall(places, text);
  if (!settings) return null;
  const registry = options.registry && resolve(options.cwd ?? ".", options.registry);
  return { ...places, settings, spawnPolicy: loadSpawnPolicy(places, settings, registry) };
}

/** `text` is that of the settings file, read before the project was loaded. */
export function rememberSpawnSettings(project: SpawnProject, text: string | null): void {
  if (text === null || text !== readText(project.configPath)) return;
  const { allowed_spawns, agents, registry, exceptions, enforce, strict } = project.settings;
  const settings = { allowed_spawns, agents, registry, exceptions, enforce, strict };
  try {
    const path = pathOf(project);
    makeIgnoredFolder(dirname(path));
    updateFile(path, toJson({ version: packageVersion(), text, settings }));
  } catch {
    // In a read-only project the guard is only slower.
  }
}

function recall(places: Places, text: string): SpawnSettings | null {
  try {
    const kept = parseJson(readText(pathOf(places)) ?? "");
    const isCurrent = isObject(kept) && kept.text === text && kept.version === packageVersion();
    return isCurrent ? (kept.settings as SpawnSettings) : null;
  } catch {
    // A damaged store must not open the guard.
    return null;
  }
}

/** Asking the guard never creates a store. */
function pathOf({ storePath, root }: Places): string {
  const folder = storeExists(storePath) ? join(storePath, "cache") : join(root, ".claude", "cache", "spanloop");
  return join(folder, "spawn-settings.json");
}
