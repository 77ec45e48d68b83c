import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { publishedSchemas } from "../support/published-schemas.ts";

const LAYERS = [
  "index.ts",
  "cli",
  "server",
  "mcp",
  "dashboard",
  "sdk",
  "integrations",
  "oversight",
  "action",
  "learning",
  "analysis",
  "intake",
  "store",
  "sources",
  "journal",
  "config",
  "system",
  "text",
  "statistics",
  "model",
];
const depthOf = (path) => LAYERS.indexOf(path.split("/")[0]);

const files = readdirSync("src", { recursive: true }).filter((file) => /\.tsx?$/.test(file));
const imports = files.flatMap((file) =>
  [...readFileSync(join("src", file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, target]) => [
    file,
    join(dirname(file), target),
  ]),
);

test("imports point down the layers only", () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(([file, target]) => depthOf(file) < 0 || depthOf(target) < depthOf(file))).toEqual([]);
});

/** What is left after taking away, again and again, all that imports nothing or that nothing imports. */
function inCircles(edges) {
  const [importers, imported] = [0, 1].map((end) => new Set(edges.map((edge) => edge[end])));
  const rest = edges.filter(([file, target]) => imported.has(file) && importers.has(target));
  return rest.length === edges.length ? rest : inCircles(rest);
}

test("no import goes round in a circle, be it of types or loaded on demand", () => {
  expect(inCircles(["ab", "bc", "cb", "cd"])).toEqual(["bc", "cb"]);
  expect(inCircles(imports)).toEqual([]);
});

test("schemas/ is what `npm run schemas` writes", async () => {
  const onDisk = new Map(readdirSync("schemas").map((file) => [file, readFileSync(join("schemas", file), "utf8")]));
  expect(onDisk).toEqual(await publishedSchemas());
});
