// The build replaces this module with its values, so the defaults need no parser.
import { parseFile } from "./parse-file.ts";

export const DEFAULTS = {
  settings: parseFile("settings", "", ""),
  policy: parseFile("policy", "", ""),
  retrospector: parseFile("retrospector", "", ""),
};
