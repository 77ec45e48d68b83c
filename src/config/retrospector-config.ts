import type { RetrospectorConfig } from "../model/schemas/retrospector-config.ts";
import { readText } from "../system/files.ts";
import { checkedFile } from "./checked-file.ts";
import { projectFile } from "./human-policy.ts";
import type { Places } from "./locate.ts";

export const RETROSPECTOR_FILE = ".claude/meta/retrospector-config.json";

export function loadRetrospectorConfig(places: Places): RetrospectorConfig {
  const path = projectFile(places, RETROSPECTOR_FILE);
  // JSON is YAML, whose parser can name the line of a fault.
  return checkedFile(places, { kind: "retrospector", path, text: readText(path) });
}
