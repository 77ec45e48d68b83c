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

/** The dialects that apply to one span. */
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

/** A set of dialects as the bits of their places in the list. */
const bitsOf = (isWanted: (dialect: Dialect) => boolean): number =>
  DIALECTS.reduce((bits, dialect, place) => (isWanted(dialect) ? bits | (1 << place) : bits), 0);

const MOST_REMEMBERED = 10_000;

function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= MOST_REMEMBERED) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

const ofScope = remembered((name: string) =>
  bitsOf(({ scope, attributes }) => !attributes && (scope?.test(name) ?? true)),
);
const ofAttribute = remembered((name: string) => bitsOf(({ attributes }) => attributes?.test(name) ?? false));
const ofBits = remembered((bits: number) => new Dialects(DIALECTS.filter((_, place) => bits & (1 << place))));

export function dialectsOf({ scope_name, attributes }: Span): Dialects {
  let bits = ofScope(scope_name ?? "");
  for (const name in attributes) bits |= ofAttribute(name);
  return ofBits(bits);
}
