import { fileURLToPath } from "node:url";
import { JAVASCRIPT_SETUPS } from "./javascript.ts";
import { PYTHON_SETUPS } from "./python.ts";
import { MORE_PYTHON_SETUPS } from "./python-more.ts";

/** One framework under one instrumentation. */
export interface Setup {
  name: string;
  /** Its team and its pinned packages, in examples/frameworks. */
  folder: string;
  language: "javascript" | "python";
  /** Switches its vendor's telemetry off, and its tracing on. */
  env?: Record<string, string>;
}

export const SETUPS: Setup[] = [...JAVASCRIPT_SETUPS, ...PYTHON_SETUPS, ...MORE_PYTHON_SETUPS];

export const folderOf = ({ folder }: Setup) =>
  fileURLToPath(new URL(`../../../examples/frameworks/${folder}`, import.meta.url));
