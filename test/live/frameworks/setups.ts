import { fileURLToPath } from "node:url";
import { crewAiGaps, type Gaps, openAiAgentsJsGaps, smolagentsGaps, strandsGaps } from "./gaps.ts";

/** One framework under one instrumentation. */
export interface Setup {
  name: string;
  /** Its team and its pinned packages, in examples/frameworks. */
  folder: string;
  language: "javascript" | "python";
  /** Switches its vendor's telemetry off, and its tracing on. */
  env?: Record<string, string>;
  gaps?: Gaps;
}

const writtenIn =
  (language: Setup["language"]) =>
  (name: string, rest: Partial<Setup> = {}): Setup => ({ name, folder: name, language, ...rest });
const [javascript, python] = [writtenIn("javascript"), writtenIn("python")];

/** Unless told otherwise, OpenTelemetry's Node SDK exports metrics and logs too. */
const TRACES_ONLY = { OTEL_METRICS_EXPORTER: "none", OTEL_LOGS_EXPORTER: "none" };
const LANGCHAIN = { ...TRACES_ONLY, LANGSMITH_TRACING: "false" };

export const SETUPS: Setup[] = [
  javascript("vercel-ai", { env: TRACES_ONLY }),
  javascript("openai-agents-js", { env: TRACES_ONLY, gaps: openAiAgentsJsGaps }),
  javascript("langgraph-supervisor-js", { env: LANGCHAIN }),
  javascript("langchain-js", { env: LANGCHAIN }),
  javascript("mastra", { env: { MASTRA_TELEMETRY_DISABLED: "1", MASTRA_OFFLINE: "1" } }),
  javascript("langfuse-js", { env: TRACES_ONLY }),
  python("openai-agents"),
  python("langgraph-openinference", { folder: "langgraph", env: { INSTRUMENTATION: "openinference" } }),
  python("langgraph-openllmetry", { folder: "langgraph", env: { INSTRUMENTATION: "openllmetry" } }),
  python("pydantic-ai", { env: { PYDANTIC_AI_NO_VERSION_CHECK: "1" } }),
  python("crewai", {
    env: { CREWAI_DISABLE_TELEMETRY: "true", CREWAI_DISABLE_VERSION_CHECK: "true", CREWAI_TRACING_ENABLED: "false" },
    gaps: crewAiGaps,
  }),
  python("google-adk", {
    env: {
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "SPAN_ONLY",
      LITELLM_LOCAL_MODEL_COST_MAP: "True",
      LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
    },
  }),
  python("strands", { gaps: strandsGaps }),
  python("smolagents", { env: { HF_HUB_OFFLINE: "1", HF_HUB_DISABLE_TELEMETRY: "1" }, gaps: smolagentsGaps }),
  python("agent-framework", { env: { AGENT_FRAMEWORK_USER_AGENT_DISABLED: "true" } }),
  python("langsmith", { env: { LANGSMITH_TRACING: "true", LANGSMITH_TRACING_MODE: "otel" } }),
  python("mlflow", { env: { MLFLOW_DISABLE_TELEMETRY: "true", MLFLOW_MODEL_CATALOG_URI: "" } }),
];

export const folderOf = ({ folder }: Setup) =>
  fileURLToPath(new URL(`../../../examples/frameworks/${folder}`, import.meta.url));
