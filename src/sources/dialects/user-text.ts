import { isObject, type Json, parseJson } from "../../model/json.ts";
import type { Span } from "../../model/span.ts";

const TEXT_KEYS = [
  "task",
  "prompt",
  "query",
  "question",
  "request",
  "input",
  "inputs",
  "new_message",
  "message",
  "messages",
  "contents",
  "parts",
  "content",
  "text",
  "args",
  "kwargs",
  "data",
];
const MAX_DEPTH = 8;

/** What the user asked for, from plain text, a list of chat messages, or a dump of a call's arguments. */
export function userText(value: Json | undefined, depth = 0): string | undefined {
  if (depth > MAX_DEPTH) return undefined;
  if (typeof value === "string") {
    // Text that opens like JSON and does not parse is a dump that was cut short.
    if (/^\s*(\{\s*["}]|\[\s*[{"\]])/.test(value)) return userText(parseJson(value), depth + 1);
    const quoted = depth === 0 && /^".*"$/.test(value) ? parseJson(value) : undefined;
    return (typeof quoted === "string" ? quoted : value).trim() || undefined;
  }
  // In a conversation the last request is the current one.
  const parts = Array.isArray(value)
    ? value.toReversed()
    : isObject(value) && isFromUser(value)
      ? TEXT_KEYS.map((key) => value[key])
      : [];
  for (const part of parts) {
    const text = userText(part, depth + 1);
    if (text) return text;
  }
  return undefined;
}

/** For messages that are spread over numbered attributes, such as `gen_ai.prompt.0.role`. */
export function lastUserMessage(list: string, inside = ""): (span: Span) => Json | undefined {
  const firstRole = `${list}.0.${inside}role`;
  return ({ attributes }) => {
    if (attributes[firstRole] === undefined) return undefined;
    let content: Json | undefined;
    for (let place = 0; attributes[`${list}.${place}.${inside}role`] !== undefined; place++) {
      const field = (name: string): Json | undefined => attributes[`${list}.${place}.${inside}${name}`];
      if (field("role") === "user") content = field("content") ?? field("contents.0.message_content.text") ?? content;
    }
    return content;
  };
}

function isFromUser({ role, type, id }: Record<string, Json>): boolean {
  // LangChain writes a message with the path of its class.
  if (Array.isArray(id)) return /^Human/.test(String(id.at(-1)));
  return (
    (role === undefined || role === "user" || role === "human") &&
    !/^(tool|function|ai$|system$)/.test(typeof type === "string" ? type : "")
  );
}
