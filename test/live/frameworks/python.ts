import type { Setup } from "./setups.ts";

export const PYTHON_SETUPS: Setup[] = [
  { name: "openai-agents", folder: "openai-agents", language: "python" },
  {
    name: "langgraph-openinference",
    folder: "langgraph",
    language: "python",
    env: { INSTRUMENTATION: "openinference" },
  },
  { name: "langgraph-openllmetry", folder: "langgraph", language: "python", env: { INSTRUMENTATION: "openllmetry" } },
  { name: "pydantic-ai", folder: "pydantic-ai", language: "python", env: { PYDANTIC_AI_NO_VERSION_CHECK: "1" } },
  { name: "strands", folder: "strands", language: "python" },
  {
    name: "langsmith",
    folder: "langsmith",
    language: "python",
    env: { LANGSMITH_TRACING: "true", LANGSMITH_TRACING_MODE: "otel" },
  },
];
