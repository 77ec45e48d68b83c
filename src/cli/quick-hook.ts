import { readSync } from "node:fs";
import type { ProjectOptions } from "../config/locate.ts";
import { logFault } from "../integrations/claude-code/hook/faults.ts";
import { answerHook } from "../integrations/claude-code/hook/hook.ts";
import { codeOf } from "../model/errors.ts";
import { toJson } from "../model/json.ts";
import { decodeText } from "../system/decode.ts";
import { writeAtOnce } from "./write-at-once.ts";

const FLAG_WITH_VALUE = /^--(db|config|registry)(?:=(.*))?$/s;

type HookFlags = Pick<ProjectOptions, "db" | "config" | "registry">;

/**
 * Runs `hook` before the rest of the command line is loaded. Whatever the words are, the exit code is 0: any other puts
 * an error before the user, and 2 would block their agent. Null leaves another command, help or a recording to the rest.
 */
export async function quickHook(words: readonly string[]): Promise<0 | null> {
  const flags: HookFlags = {};
  const others: string[] = [];
  for (let place = 0; place < words.length; place++) {
    const word = words[place] ?? "";
    const [, name, attached] = FLAG_WITH_VALUE.exec(word) ?? [];
    const value = name && (attached ?? words[++place]);
    if (value) flags[name as keyof HookFlags] = value;
    else if (word !== "--json") others.push(word);
  }
  const isForTheRest = others.some((word) => ["--help", "-h", "--record"].includes(word));
  if (others.find((word) => !word.startsWith("-")) !== "hook" || isForTheRest) return null;
  await runHook(flags, others.toSpliced(others.indexOf("hook"), 1));
  return 0;
}

/** Answers the event on stdin. It never throws. */
export async function runHook(flags: HookFlags, strayWords: readonly string[]): Promise<void> {
  const options: ProjectOptions = { ...flags, cwd: process.env.CLAUDE_PROJECT_DIR || undefined };
  try {
    if (strayWords.length > 0) logFault(options, "hook", `These words mean nothing to it: ${strayWords.join(" ")}`);
    const output = await answerHook(await readStdin(), flags);
    if (output) writeAtOnce("stdout", `${toJson(output)}\n`);
  } catch (error) {
    logFault(options, "hook", error);
  }
}

/** Setting up process.stdin would take as long as the guard's own work, so it serves only a pipe that does not block. */
async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(65_536);
      const length = readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    }
  } catch (error) {
    if (codeOf(error) !== "EAGAIN") throw error;
    for await (const chunk of process.stdin) chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
