import { isUtf8 } from "node:buffer";
import { messageOf } from "../model/errors.ts";
import type { Json } from "../model/json.ts";
import { parseExactJson } from "../sources/exact-json.ts";
import { decode } from "../system/decode.ts";
import { bytes as sizeInWords } from "../text/format.ts";
import { MAX_RECORD_BYTES } from "./pieces.ts";

const MAX_DEPTH = 256;

export const TOO_LONG = `longer than the limit of ${sizeInWords(MAX_RECORD_BYTES)}, so split it`;
export const NOT_UTF8 = "not UTF-8 text, so save the file as UTF-8";

/** Whether each line is a record, so that a broken line spoils no other. */
export function isJsonLines(head: string): boolean {
  const [first = "", second] = head.trimStart().split(/\s*?\n(?:\s*\n)?/, 2);
  if (first.startsWith("[") || first.includes("\r")) return false;
  return second === undefined || first.endsWith("}") || (second.startsWith("{") && !first.endsWith("["));
}

interface Fault {
  cause: string;
  /** How many lines into the record it shows. */
  linesIn: number;
  /** Whether more text could mend it. */
  endsEarly: boolean;
}

export function parseRecord(bytes: Buffer | null): { value: Json } | Fault {
  if (bytes === null) return fault(TOO_LONG);
  const text = decode(bytes);
  try {
    const value = parseExactJson(text);
    if (!isUtf8(bytes)) return fault(NOT_UTF8);
    return isDeeperThan(MAX_DEPTH, value) ? fault(`nested more than ${MAX_DEPTH} deep`) : { value };
  } catch (error) {
    const message = messageOf(error);
    const position = Number(/JSON at position (\d+)/.exec(message)?.[1] ?? 0);
    // The rest of the message quotes the input, or counts from the record's start.
    const detail = message.replace(/(?: in JSON)? at position.*|, (?:\.\.\.)?".*/s, "");
    return {
      cause: `not valid JSON (${detail})`,
      linesIn: text.slice(0, position).split("\n").length - 1,
      endsEarly: position >= text.length || detail === "Unexpected end of JSON input",
    };
  }
}

function fault(cause: string): Fault {
  return { cause, linesIn: 0, endsEarly: false };
}

function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}
