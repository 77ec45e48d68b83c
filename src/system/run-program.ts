import { constants } from "node:os";
import { codeOf, messageOf, UserError } from "../model/errors.ts";

export interface ProgramOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** The program is killed after this long. */
  timeoutMs?: number;
  /** Or when this fires. */
  signal?: AbortSignal;
  /** The program shares our terminal and gets the signals sent to us. `stderr` sends its stdout to our stderr. */
  attach?: true | "stderr";
  /** With `attach`: the end of its stderr is also kept in the result, unless stderr is a terminal. */
  keepStderr?: boolean;
}

export interface ProgramResult {
  /** As a shell reports it: 128 plus the signal's number when a signal ended the program. */
  code: number;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

export type RunProgram = (command: readonly string[], options?: ProgramOptions) => Promise<ProgramResult>;

const MAX_OUTPUT_CHARACTERS = 16 * 1024 * 1024;
const KEPT_STDERR_BYTES = 16 * 1024;
const LAST_OUTPUT_MS = 500;
const FORWARDED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a program from an argument array, never through a shell. It throws only when the program cannot start. */
export const runProgram: RunProgram = async ([program = "", ...args], options = {}) => {
  // It loads all of Node's networking, which most commands have no use for.
  const { spawn } = await import("node:child_process");
  return new Promise((resolve, reject) => {
    const { cwd, env, input, timeoutMs, signal: stop, attach, keepStderr } = options;
    const stderr = keepStderr && !process.stderr.isTTY ? "pipe" : 2;
    const child = spawn(program, args, { cwd, env, stdio: attach ? [0, attach === "stderr" ? 2 : 1, stderr] : "pipe" });
    const result: ProgramResult = { code: 0, stdout: "", stderr: "", timedOut: false };
    if (attach) {
      let kept = Buffer.alloc(0);
      child.stderr?.on("data", (chunk: Buffer) => {
        process.stderr.write(chunk);
        kept = Buffer.concat([kept, chunk]).subarray(-KEPT_STDERR_BYTES);
        result.stderr = kept.toString();
      });
      // A process that it left in the background would hold the pipe open.
      child.on("exit", () => setTimeout(() => child.stderr?.destroy(), LAST_OUTPUT_MS).unref());
    }
    for (const name of attach ? [] : (["stdout", "stderr"] as const)) {
      child[name]?.setEncoding("utf8").on("data", (text: string) => {
        if (result[name].length < MAX_OUTPUT_CHARACTERS) result[name] += text;
      });
    }
    // A program may exit without reading its input.
    child.stdin?.on("error", () => {}).end(input);

    const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
    if (attach) for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
    const giveUp = (): void => {
      result.timedOut = true;
      child.kill("SIGKILL");
      // Its own children may hold the pipes open.
      child.stdout?.destroy();
      child.stderr?.destroy();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
    stop?.addEventListener("abort", giveUp);

    child.on("error", (error) => {
      const cause = codeOf(error) === "ENOENT" ? "no such program was found" : messageOf(error);
      reject(new UserError(`Cannot run ${program}: ${cause}.`));
    });
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      stop?.removeEventListener("abort", giveUp);
      for (const name of FORWARDED_SIGNALS) process.off(name, forward);
      resolve({ ...result, code: code ?? 128 + (signal ? constants.signals[signal] : 0) });
    });
  });
};
