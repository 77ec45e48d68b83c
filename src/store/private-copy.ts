import { chmodSync, cpSync, mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Copies a store into a temporary folder that only this user can read, and that can be written to. */
export function privateCopyOf(root: string): string {
  const copy = mkdtempSync(join(tmpdir(), "spanloop-copy-"));
  for (const name of readdirSync(root)) cpSync(join(root, name), join(copy, name), { recursive: true });
  for (const name of readdirSync(copy, { recursive: true, encoding: "utf8" })) chmodSync(join(copy, name), 0o700);
  return copy;
}
