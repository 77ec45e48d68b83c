import type { Json } from "../../model/json.ts";
import type { Span } from "../../model/span.ts";
import { agentFramework } from "./agent-framework.ts";
import { claudeCode } from "./claude-code.ts";
import { crewAi, crewAiPrompts } from "./crew-ai.ts";
import { type Dialect, type Field, type Lookup, lookUp } from "./dialect.ts";
import { genAi } from "./gen-ai.ts";
import { googleAdk, googleAdkByName } from "./google-adk.ts";
import { langGraph } from "./lang-graph.ts";
import { langSmith } from "./lang-smith.ts";
import { langfuse } from "./langfuse.ts";
import { mastra } from "./mastra.ts";
import { mlflow } from "./mlflow.ts";
import { openInference, openInferenceTracers } from "./open-inference.ts";
import { openAiAgents } from "./openai-agents.ts";
import { pydanticAi } from "./pydantic-ai.ts";
import { smolagents } from "./smolagents.ts";
import { strands } from "./strands.ts";
import { traceloop } from "./traceloop.ts";
import { vercel, vercelGenAi } from "./vercel.ts";

/** One framework's habits come before the conventions that it builds on. */
const DIALECTS: Dialect[] = [
  ...[agentFramework, crewAi, googleAdk, mastra, openAiAgents, pydanticAi, smolagents, strands, vercelGenAi],
  ...[genAi, openInference, openInferenceTracers, vercel, claudeCode, langGraph, traceloop, googleAdkByName],
  ...[langfuse, langSmith, mlflow, crewAiPrompts],
];

/** The dialects that apply to one instrumentation scope. */
export class Dialects {
  private readonly lookups = new Map<Field, Lookup[]>();
  private readonly having = new Map<keyof Dialect, Dialect[]>();

  constructor(private readonly all: Dialect[]) {}

  /** Those that answer a question. */
  with<Key extends keyof Dialect>(key: Key): (Dialect & Required<Pick<Dialect, Key>>)[] {
    let some = this.having.get(key);
    if (!some) {
      some = this.all.filter((dialect) => key in dialect);
      this.having.set(key, some);
    }
    return some as (Dialect & Required<Pick<Dialect, Key>>)[];
  }

  first<Key extends keyof Dialect, Value>(
    key: Key,
    ask: (dialect: Required<Pick<Dialect, Key>>) => Value | undefined,
  ): Value | undefined {
    for (const dialect of this.with(key)) {
      const value = ask(dialect);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** The first value of a field that `convert` accepts. */
  read<Value>(span: Span, field: Field, convert: (value: Json) => Value | undefined): Value | undefined {
    let lookups = this.lookups.get(field);
    if (!lookups) {
      lookups = this.all.flatMap((dialect) => dialect[field] ?? []);
      this.lookups.set(field, lookups);
    }
    for (const lookup of lookups) {
      const raw = lookUp(span, lookup);
      const value = raw === undefined ? undefined : convert(raw);
      if (value !== undefined) return value;
    }
    return undefined;
  }
}

const MOST_SCOPES = 1000;
const byScope = new Map<string | null, Dialects>();

export function dialectsOf({ scope_name }: Span): Dialects {
  let dialects = byScope.get(scope_name);
  if (!dialects) {
    if (byScope.size >= MOST_SCOPES) byScope.clear();
    dialects = new Dialects(DIALECTS.filter(({ scope }) => scope?.test(scope_name ?? "") ?? true));
    byScope.set(scope_name, dialects);
  }
  return dialects;
}
