// The SQL of the store. views/ holds one `create` statement a file. steps/ holds the selects that derive calls, traces
// and sequence counts from spans. One text of each step serves twice: compaction runs it into a table, and a
// view has it as a CTE, written {{step}}, for the spans that compaction has not reached.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { digestOf } from "../model/ids.ts";
import { traitMacro } from "../model/source-traits.ts";

export interface SqlFile {
  /** As other SQL names it: `agent_calls`, `internal.calls`, `lineage`. */
  name: string;
  sql: string;
  /** A step in a file named *.inline.sql is a view in compaction: it has many columns, and each reader needs few. */
  isInline: boolean;
}

const folders = new Map<string, SqlFile[]>();

function filesIn(name: "views" | "steps"): SqlFile[] {
  const folder = fileURLToPath(new URL(name, import.meta.url));
  const files =
    folders.get(name) ??
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".sql"))
      .sort()
      .map((file) => ({
        name: (file.startsWith("internal") ? "internal." : "") + basename(file).replace(/\..*/, ""),
        isInline: file.endsWith(".inline.sql"),
        sql: readFileSync(join(folder, file), "utf8")
          .replace(/^\s*--.*\n/gm, "")
          .trim()
          .replace(/;$/, ""),
      }))
      .concat(name === "views" ? { name: "internal.has_trait", isInline: false, sql: traitMacro() } : []);
  folders.set(name, files);
  return files;
}

/** The wanted files and all that they read, each after what it reads. */
function withDependencies(wanted: SqlFile[], all: SqlFile[]): SqlFile[] {
  const ordered = new Set<SqlFile>();
  const seen = new Set<SqlFile>();
  const visit = (file: SqlFile): void => {
    if (seen.has(file)) return;
    seen.add(file);
    const named = new Set(file.sql.match(/internal\.\w+|(?<=\b(?:from|join) )\w+\b(?!\.)|(?<=\(')\w+(?='\))/g));
    for (const other of all) if (named.has(other.name)) visit(other);
    ordered.add(file);
  };
  wanted.forEach(visit);
  return [...ordered];
}

export function stepsFor(...names: string[]): SqlFile[] {
  const steps = filesIn("steps");
  return withDependencies(
    steps.filter(({ name }) => names.includes(name)),
    steps,
  );
}

/** A subquery that gives the rows of one step. */
export function stepSql(name: string): string {
  return `(with ${stepsFor(name)
    .map((step) => `${step.name} as (\n${step.sql}\n)`)
    .join(",\n")}\nselect * from ${name})`;
}

/** The statements that create the named views and all that they need; with no name, every view. */
export function viewStatements(...names: string[]): string[] {
  const views = filesIn("views").map((view) => ({
    ...view,
    sql: view.sql.replace(/\{\{(\w+)\}\}/g, (_, step: string) => stepSql(step)),
  }));
  return withDependencies(
    views.filter(({ name }) => names.length === 0 || names.includes(name)),
    views,
  ).map(({ sql }) => sql);
}

/** The macros that the steps call. */
export const STEP_MACROS = ["internal.steps_of", "internal.grams_of", "internal.name_key", "internal.has_trait"];

const versions = new Map<string, string>();

/** Changes with any SQL that decides what compaction stores (`steps`), or with any SQL at all (`views`). */
export function sqlVersion(scope: "steps" | "views"): string {
  const views = filesIn("views").filter(({ name }) => scope === "views" || STEP_MACROS.includes(name));
  const version = versions.get(scope) ?? digestOf([filesIn("steps"), views], 8);
  versions.set(scope, version);
  return version;
}
