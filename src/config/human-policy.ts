import { existsSync } from "node:fs";
import { join } from "node:path";
import { codeOf, UserError } from "../model/errors.ts";
import type { HumanPolicy } from "../model/schemas/human-policy.ts";
import { readText } from "../system/files.ts";
import { checkedFile } from "./checked-file.ts";
import type { Places } from "./locate.ts";

export const POLICY_FILE = ".claude/meta/human-policy.yaml";

/** A file of the project as this worktree has it, else as the main checkout has it. */
export function projectFile({ checkout, root }: Places, name: string): string {
  return existsSync(join(checkout, name)) ? join(checkout, name) : join(root, name);
}

/** The policy as its file stands, so an edit counts at once, also in a running server. No file means the defaults. */
export function loadPolicy(places: Places): HumanPolicy {
  const path = projectFile(places, POLICY_FILE);
  try {
    return checkedFile(places, { kind: "policy", path, text: readText(path) });
  } catch (error) {
    throw codeOf(error) === "EISDIR" ? new UserError(`${path} is a folder, and the policy is a YAML file.`) : error;
  }
}
