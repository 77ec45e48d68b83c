import type { Setup } from "./setups.ts";

export const JAVASCRIPT_SETUPS: Setup[] = [];
