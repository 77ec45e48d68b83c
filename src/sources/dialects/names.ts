import { hasTrait } from "../../model/source-traits.ts";
import type { Span } from "../../model/span.ts";
import type { Dialects } from "./dialects.ts";
import { textOf } from "./own-attributes.ts";

/** A UUID, a ULID or a long hex string, bare or after a word that says what kind of id it is. */
const RANDOM_ID =
  /^(?:(?:agent|asst|assistant)[-_])?(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=.*\d)[\da-f]{16,64}|0[\da-z]{25})$|^asst_\w{20,}$/i;

/** For an agent's span that does not say which model it used. */
const MODEL_NAME = /^(?:[\w.-]+\/)?(?:gpt-\d|o\d(?:-|$)|claude-(?:\d|opus|sonnet|haiku)|gemini-\d|llama-?\d)/;

export function toolNameOf(span: Span, dialects: Dialects): string {
  return (
    dialects.read(span, "toolName", textOf) ??
    span.name.replace(/^(execute_tool|running tool:|tools\/call) |\.tool$/g, "")
  );
}

/** Undefined where the author gave none. A random id or the model's name, which frameworks fill in, is none. */
export function agentNameOf(span: Span, dialects: Dialects, model: string | undefined): string | undefined {
  if (dialects.with("isUnnamed").some((dialect) => dialect.isUnnamed(span))) return undefined;
  const stated = dialects.read(span, "agentName", textOf);
  if (hasTrait(span, "plain_spans")) return stated ?? (span.name || undefined);
  // Frameworks decorate the name that the author gave: `agent_run [x]`, `invoke_agent x`, `x.run`.
  const name =
    stated ??
    span.name
      .replace(/^(?:agent_run|invoke_agent)(?: \[?(.+?)\]?)?$/, "$1")
      .replace(/(?<=.)\.(a?run|agent|_execute_core|kickoff)$/, "");
  const isModel =
    [model, span.attributes["gen_ai.request.model"]].includes(name) || (stated === undefined && MODEL_NAME.test(name));
  return name === "" || isModel || RANDOM_ID.test(name) ? undefined : name;
}
