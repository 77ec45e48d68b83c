import type { Setup } from "./setups.ts";

export const PYTHON_SETUPS: Setup[] = [];
