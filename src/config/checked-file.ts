// Loading a YAML parser and the schemas takes twice as long as starting Node. So what they made of a file is kept in a
// cache, beside the exact text that it came from.
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UserError } from "../model/errors.ts";
import { makeIgnoredFolder, readText, replaceFile } from "../system/files.ts";
import { ownCommand } from "../system/package.ts";
import { DEFAULTS } from "./defaults.ts";
import type { Places } from "./locate.ts";
import { type FileKinds, parseFile } from "./parse-file.ts";
import { storeExists } from "./store-folder.ts";

export interface Remembering {
  /** Where there is no store, the cache is put in the project's .claude/cache. Else nothing is created. */
  evenWithoutStore?: boolean;
}

interface Remembered {
  key: string;
  value: unknown;
}

/** Each worktree may have files of its own. */
const MOST_REMEMBERED = 8;

/** The checked content of a file, with the defaults filled in. Null for `text` is a file that is not there. */
export function checkedFile<Kind extends keyof typeof DEFAULTS>(
  places: Places,
  { kind, path, text }: { kind: Kind; path: string; text: string | null },
  { evenWithoutStore = false }: Remembering = {},
): FileKinds[Kind] {
  if (text === null) return JSON.parse(JSON.stringify(DEFAULTS[kind]));
  const key = `${kind} ${installation()} ${text}`;
  const known = quietly(() => (JSON.parse(readText(cacheOf(places)) ?? "[]") as Remembered[]).filter(Boolean)) ?? [];
  const recalled = known.find((entry) => entry.key === key);
  if (recalled) return recalled.value as FileKinds[Kind];

  const value = parsedFile(kind, path, text);
  quietly(() => {
    if (!evenWithoutStore && !storeExists(places.storePath)) return;
    makeIgnoredFolder(dirname(cacheOf(places)));
    replaceFile(cacheOf(places), JSON.stringify([{ key, value }, ...known].slice(0, MOST_REMEMBERED)));
  });
  return value;
}

/** As `checkedFile`, with no cache. */
export function parsedFile<Kind extends keyof FileKinds>(kind: Kind, path: string, text: string): FileKinds[Kind] {
  try {
    return parseFile(kind, path, text);
  } catch (error) {
    // The parser is a bundle of its own, whose UserError is another class.
    throw new UserError(messageOf(error));
  }
}

/** Tells this build on this machine from any other, so a cache that came with a cloned project counts for nothing. */
function installation(): string {
  const file = statSync(ownCommand()[1] as string, { throwIfNoEntry: false });
  return `${file?.ino} ${file?.ctimeMs}`;
}

function cacheOf({ storePath, root }: Places): string {
  const folder = storeExists(storePath) ? join(storePath, "cache") : join(root, ".claude", "cache", "spanloop");
  return join(folder, "checked-files.json");
}

/** A damaged cache or a read-only project only makes us slower. Above all it must not open the guard. */
function quietly<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
