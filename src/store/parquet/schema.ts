// DuckDB's types as Parquet has them. Field ids and codes follow parquet.thrift of the Apache Parquet format.
import type { Struct } from "./thrift.ts";

export const Physical = { boolean: 0, int32: 1, int64: 2, double: 5, bytes: 6 } as const;
export type Physical = (typeof Physical)[keyof typeof Physical];

/** Each with the "converted type" that tells a reader what the bytes mean. */
const SCALARS = {
  boolean: [Physical.boolean],
  utinyint: [Physical.int32, 11],
  integer: [Physical.int32],
  bigint: [Physical.int64],
  ubigint: [Physical.int64, 14],
  /** Given as microseconds since 1970. */
  timestamp: [Physical.int64, 10],
  double: [Physical.double],
  varchar: [Physical.bytes, 0],
  /** Given as the value, or as a view of its text. */
  json: [Physical.bytes, 19],
} as const;

type Scalar = keyof typeof SCALARS;

/** A scalar, a list of scalars, or a list of structs. */
export type ColumnType = Scalar | [Scalar] | [Record<string, Scalar>];
export type Columns = Record<string, ColumnType>;

/** What Parquet stores side by side: a column, or one field of the structs in a list. */
export interface Leaf {
  column: string;
  field?: string;
  isInList: boolean;
  isJson: boolean;
  physical: Physical;
  path: string[];
}

const [REQUIRED, OPTIONAL, REPEATED] = [0, 1, 2];
const LIST = 3;

export function sqlTypeOf(type: ColumnType): string {
  if (typeof type === "string") return type;
  const [item] = type;
  return typeof item === "string" ? `${item}[]` : `struct(${Object.entries(item).map((field) => field.join(" "))})[]`;
}

export function leavesOf(columns: Columns): Leaf[] {
  return Object.entries(columns).flatMap(([column, type]): Leaf[] => {
    const leaf = (scalar: Scalar, path: string[], field?: string): Leaf => ({
      column,
      field,
      isInList: path.length > 1,
      isJson: scalar === "json",
      physical: SCALARS[scalar][0],
      path,
    });
    if (typeof type === "string") return [leaf(type, [column])];
    const [item] = type;
    const path = [column, "list", "element"];
    if (typeof item === "string") return [leaf(item, path)];
    return Object.entries(item).map(([field, scalar]) => leaf(scalar, [...path, field], field));
  });
}

/** The tree of the columns, depth first. Anything may be null, except a struct in a list. */
export function schemaElementsOf(columns: Columns): Struct[] {
  const group = (name: string, repetition: number, children: number): Struct => ({
    3: repetition,
    4: name,
    5: children,
  });
  const elementsOf = ([name, type]: [string, ColumnType]): Struct[] => {
    if (typeof type === "string") return [{ 1: SCALARS[type][0], 3: OPTIONAL, 4: name, 6: SCALARS[type][1] }];
    const [item] = type;
    const inner =
      typeof item === "string"
        ? elementsOf(["element", item])
        : [group("element", REQUIRED, Object.keys(item).length), ...Object.entries(item).flatMap(elementsOf)];
    return [{ ...group(name, OPTIONAL, 1), 6: LIST }, group("list", REPEATED, 1), ...inner];
  };
  return [group("schema", REQUIRED, Object.keys(columns).length), ...Object.entries(columns).flatMap(elementsOf)];
}
