// The command loads this module, and with it the YAML parser and the schemas, only when `parseFile` is called.
import type * as z from "zod";
import { type HumanPolicy, published as policy } from "../model/schemas/human-policy.ts";
import { type RetrospectorConfig, published as retrospector } from "../model/schemas/retrospector-config.ts";
import { type Settings, published as settings } from "../model/schemas/spanloop.ts";
import { type UserConfig, published as user } from "../model/schemas/user-config.ts";
import { parseYamlFile } from "./yaml-file.ts";

export interface FileKinds {
  settings: Settings;
  policy: HumanPolicy;
  retrospector: RetrospectorConfig;
  user: UserConfig;
}

const SCHEMAS: { [Kind in keyof FileKinds]: z.ZodType<FileKinds[Kind]> } = { settings, policy, retrospector, user };

export function parseFile<Kind extends keyof FileKinds>(kind: Kind, path: string, text: string): FileKinds[Kind] {
  return parseYamlFile(path, text, SCHEMAS[kind]);
}
