import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasTrait } from "../../src/model/source-traits.ts";
import { agent, workspaceWith } from "../support/facts.ts";

const SOURCES = ["otlp", "span-yaml", "claude-code", "codex", "braintrust", "loop-db", "swe-bench"];

test("no source is named in intake, the store, the dialects, the analyses or learning", () => {
  const named = new RegExp(`["'](?:${SOURCES.join("|")})["']`);
  const files = ["intake", "store", "sources/dialects", "analysis", "learning", "action", "oversight"].flatMap(
    (folder) =>
      readdirSync(join("src", folder), { recursive: true })
        .filter((file) => /\.(?:ts|sql)$/.test(file))
        .map((file) => join("src", folder, file)),
  );
  expect(files.filter((file) => named.test(readFileSync(file, "utf8")))).toEqual([]);
});

test("SQL and TypeScript agree on who has a trait", async () => {
  const { store } = await workspaceWith([agent("planner")]);
  const rows = await store.query(
    "select source from (select unnest($sources) as source) where internal.has_trait(source, 'every_command')",
    { sources: SOURCES },
  );
  expect(rows.map(({ source }) => source)).toEqual(["claude-code", "codex"]);
  expect(SOURCES.filter((source) => hasTrait({ source }, "every_command"))).toEqual(["claude-code", "codex"]);
  expect(hasTrait({ source: "constructor" }, "forks")).toBe(false);
});
