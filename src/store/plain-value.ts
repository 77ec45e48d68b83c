import type { DuckDBBlobValue, DuckDBType, DuckDBTypeId, DuckDBValue } from "@duckdb/node-api";
import { parseJson } from "../model/json.ts";

const VARCHAR_ID: DuckDBTypeId.VARCHAR = 17;
const exactDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Values of such a type are read as bytes: duckdb-api.ts says why. */
export function isText(type: DuckDBType | undefined): boolean {
  return type?.typeId === VARCHAR_ID && type.alias !== "JSON";
}

/** A DuckDB value as plain JSON: integers as numbers (as text beyond 2^53), times as ISO text, JSON parsed. */
export function plainValue(value: DuckDBValue, type: DuckDBType | undefined): unknown {
  if (typeof value === "string") return type?.alias === "JSON" ? parsedOr(value) : value;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value === null || typeof value !== "object") return value;
  if (isText(type)) return exactDecoder.decode((value as DuckDBBlobValue).bytes);
  const inner = type && "valueType" in type ? type.valueType : undefined;
  if ("items" in value) return value.items.map((item) => plainValue(item, inner));
  if ("entries" in value) {
    const { entries } = value;
    const keyType = type && "keyType" in type ? type.keyType : undefined;
    const nameOf = (key: DuckDBValue): string => String(isText(keyType) ? plainValue(key, keyType) : key);
    if (Array.isArray(entries))
      return Object.fromEntries(entries.map((entry) => [nameOf(entry.key), plainValue(entry.value, inner)]));
    const typeOf = (name: string): DuckDBType | undefined =>
      type && "typeForEntry" in type ? type.typeForEntry(name) : undefined;
    return Object.fromEntries(Object.entries(entries).map(([name, entry]) => [name, plainValue(entry, typeOf(name))]));
  }
  if ("toDouble" in value) return value.toDouble();
  if ("micros" in value && /^TIMESTAMP/.test(String(type))) return isoTime(value.micros) ?? String(value);
  return String(value);
}

function parsedOr(text: string): unknown {
  const value = parseJson(text);
  return value === undefined ? text : value;
}

function isoTime(micros: bigint): string | undefined {
  const rest = ((micros % 1000n) + 1000n) % 1000n;
  const iso = new Date(Number((micros - rest) / 1000n)).toJSON() as string | null;
  return iso && rest > 0n ? iso.replace("Z", `${String(rest).padStart(3, "0")}Z`) : (iso ?? undefined);
}
