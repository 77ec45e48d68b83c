import type { Setup } from "./setups.ts";

/** Unless told otherwise, OpenTelemetry's Node SDK exports metrics and logs too. */
const TRACES_ONLY = { OTEL_METRICS_EXPORTER: "none", OTEL_LOGS_EXPORTER: "none" };
const LANGCHAIN = { ...TRACES_ONLY, LANGSMITH_TRACING: "false" };

const setup = (name: string, env: Setup["env"]): Setup => ({ name, folder: name, language: "javascript", env });

export const JAVASCRIPT_SETUPS: Setup[] = [
  setup("vercel-ai", TRACES_ONLY),
  setup("openai-agents-js", TRACES_ONLY),
  setup("langgraph-supervisor-js", LANGCHAIN),
  setup("langchain-js", LANGCHAIN),
  setup("mastra", { MASTRA_TELEMETRY_DISABLED: "1", MASTRA_OFFLINE: "1" }),
  setup("langfuse-js", TRACES_ONLY),
];
