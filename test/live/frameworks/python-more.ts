import type { Setup } from "./setups.ts";

const python = (name: string, env: Setup["env"]): Setup => ({ name, folder: name, language: "python", env });

export const MORE_PYTHON_SETUPS: Setup[] = [
  python("crewai", {
    CREWAI_DISABLE_TELEMETRY: "true",
    CREWAI_DISABLE_VERSION_CHECK: "true",
    CREWAI_TRACING_ENABLED: "false",
  }),
  python("google-adk", {
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "SPAN_ONLY",
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
  }),
  python("smolagents", { HF_HUB_OFFLINE: "1", HF_HUB_DISABLE_TELEMETRY: "1" }),
  python("agent-framework", { AGENT_FRAMEWORK_USER_AGENT_DISABLED: "true" }),
  python("mlflow", { MLFLOW_DISABLE_TELEMETRY: "true", MLFLOW_MODEL_CATALOG_URI: "" }),
];
