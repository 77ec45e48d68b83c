import { guardSpawn } from "../action/guard.ts";
import { loadProject } from "../config/project.ts";
import { Journal } from "../journal/journal.ts";
import { guardOutput } from "./render/guard.ts";
import { writeAtOnce } from "./write-at-once.ts";

const SWITCHES = ["guard", "--json", "--strict"];
const FLAGS_WITH_VALUES = ["--parent", "--child", "--db", "--config", "--registry"];

/**
 * Answers `guard --parent A --child B` before the rest of the command line is loaded, and gives the exit code.
 * Null leaves the words to commands/guard.ts: another command, or a flag not known here.
 */
export function quickGuard(words: readonly string[]): number | null {
  const given = new Map<string, string>();
  for (let place = 0; place < words.length; place++) {
    const word = words[place] ?? "";
    const value = SWITCHES.includes(word) ? word : FLAGS_WITH_VALUES.includes(word) && words[++place];
    if (!value || given.has(word)) return null;
    given.set(word, value);
  }
  const [parent, child, db, config, registry] = FLAGS_WITH_VALUES.map((flag) => given.get(flag));
  if (!given.has("guard") || !parent?.trim() || !child?.trim()) return null;
  const project = loadProject({ db, config, registry }, { evenWithoutStore: true });
  const request = { parent, child, strict: given.has("--strict") || undefined };
  const answer = guardSpawn({ project, journal: new Journal(project.storePath) }, request);
  const { stream, text, exitCode } = guardOutput(answer, given.has("--json"));
  writeAtOnce(stream, text);
  return exitCode;
}
