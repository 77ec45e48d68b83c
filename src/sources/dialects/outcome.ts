import { isObject, type Json } from "../../model/json.ts";
import type { Labels } from "../../model/labels.ts";
import { hasTrait } from "../../model/source-traits.ts";
import { type CallOutcome, type Role, type Span, Stage } from "../../model/span.ts";
import { controlFlowOf } from "./control-flow.ts";
import { eventOf, fieldOf } from "./dialect.ts";
import type { Dialects } from "./dialects.ts";
import { declaredOutcome, textOf } from "./own-attributes.ts";
import type { Tokens } from "./usage.ts";

type Ending = Pick<Labels, "outcome" | "is_presumed" | "error_message">;

/** An answer that was only cut at its length limit is still an answer. */
const FAILED_FINISH =
  /^(error|failed|refusal|content[-_]filter(ed)?|guardrail_intervened|safety|recitation|blocklist|prohibited_content|malformed_function_call)$/;
const MARKED = "The tool's result is marked as an error.";
const CANCELLED_FINISH = /^(cancell?ed|abort(ed)?|interrupt(ed)?|suspended)$/;

/** How a span ended, as far as it tells by itself. */
export function endingOf(span: Span, dialects: Dialects, role: Role, tokens: Tokens): Ending {
  const ending = (outcome: CallOutcome, cause?: string): Ending =>
    outcome === "failure" ? { outcome, error_message: errorOf(span, dialects) ?? cause } : { outcome };
  const declared = declaredOutcome(span);
  if (declared) return ending(declared);
  if (span.stage === Stage.pending || span.stage === Stage.announced) return ending("unknown");
  if (!hasTrait(span, "instrumented")) {
    if (span.status !== "unset") return ending(span.status === "ok" ? "success" : "failure");
    return ending(hasTrait(span, "plain_spans") ? "unknown" : "success");
  }

  const isOk = span.status === "ok" && dialects.with("stampsOk").length === 0;
  const shown =
    dialects.first("outcome", (dialect) => dialect.outcome(span, role)) ??
    (span.status === "error" || (!isOk && textOf(span.attributes["error.type"])) ? "failure" : undefined);
  if (shown && shown !== "failure") return ending(shown);
  if (shown || span.events.length > 0) {
    const outcome = controlFlowOf(span, errorOf(span, dialects)) ?? shown;
    if (outcome) return ending(outcome);
  }

  if (role === "tool") {
    const result = dialects.read(span, "output", failedResult);
    if (result !== undefined) return ending("failure", result);
  } else if (role !== "other") {
    const reason = dialects.read(span, "finishReason", lastWord);
    if (reason && FAILED_FINISH.test(reason)) return ending("failure", `The model's finish reason was ${reason}.`);
    if (reason && CANCELLED_FINISH.test(reason)) return ending("cancelled");
    const isSilent = role === "llm" && !reason && (tokens.input ?? tokens.output) === undefined;
    if (
      isSilent &&
      dialects.with("recordsAnswers").length > 0 &&
      !dialects.read(span, "output", (output) => output || undefined)
    )
      return ending("cancelled");
  }
  // OpenTelemetry leaves the status unset when nothing was thrown.
  return { outcome: "success", is_presumed: isOk ? undefined : true };
}

function errorOf(span: Span, dialects: Dialects): string | undefined {
  const exception = eventOf(span, "exception");
  return (
    span.status_message?.trim() ||
    (textOf(exception?.["exception.message"]) ??
      textOf(exception?.["exception.type"]) ??
      dialects.read(span, "error", textOf))
  );
}

/** The text of a result that calls itself an error, as those of MCP and Anthropic's API and LangChain's messages do. */
function failedResult(result: Json): string | undefined {
  if (typeof result === "string") {
    if (!/is_?error"?\s*[:=]\s*true|"status"\s*:\s*"error"/i.test(result)) return undefined;
    // As Python prints MCP's result.
    if (/\bcontent=\[.*\bis_?[eE]rror=True\)?$/s.test(result))
      return /\btext=(['"])(.*?)\1/.exec(result)?.[2] || MARKED;
  }
  const body = ["result", "output", "data", "kwargs"].reduce((outer, key) => {
    const inner = fieldOf(outer, key);
    return isObject(inner) && !isFailure(outer) ? inner : outer;
  }, result);
  if (!isFailure(body)) return undefined;
  const content = ["content", "error", "error_message", "message"].map((key) => fieldOf(body, key)).find(Boolean);
  const texts = [content].flat().flatMap((part) => textOf(isObject(part) ? (part.text ?? part.message) : part) ?? []);
  return texts.join("\n") || MARKED;
}

function isFailure(result: Json): boolean {
  if (fieldOf(result, "isError") === true || fieldOf(result, "is_error") === true) return true;
  // In other results, a status is that of whatever the tool looked up.
  return fieldOf(result, "status") === "error" && fieldOf(result, "tool_call_id") !== undefined;
}

/** Finish reasons come as a word, a list, or a list in JSON. */
function lastWord(value: Json): string | undefined {
  return /([a-z_-]+)\W*$/.exec(String(value).slice(-80).toLowerCase())?.[1];
}
