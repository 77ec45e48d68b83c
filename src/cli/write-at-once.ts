import { writeSync } from "node:fs";
import { codeOf } from "../model/errors.ts";

/** For the guard and the hook, whose work takes no longer than setting up process.stdout. A closed pipe is no fault. */
export function writeAtOnce(stream: "stdout" | "stderr", text: string): void {
  let rest = Buffer.from(text);
  try {
    while (rest.length > 0) rest = rest.subarray(writeSync(stream === "stdout" ? 1 : 2, rest));
  } catch (error) {
    if (codeOf(error) === "EAGAIN") process[stream].on("error", () => {}).write(rest);
  }
}
