// The reference pages are made from the product, so they are also the record of what it promises. After a change,
// `npm test -- -u` writes them again: a line that is added is fine, and one that goes breaks a user's program.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CATALOG } from "../../src/cli/catalog.ts";
import * as library from "../../src/index.ts";
import * as sdk from "../../src/sdk/index.ts";
import { spanloop } from "../support/cli.ts";
import { publishedSchemas } from "../support/published-schemas.ts";
import { scratch, scratchWorkspace } from "../support/scratch.ts";

const COMMANDS_INTRO = `# Commands

This page is each command's \`--help\`. The package installs the program as \`spanloop\` and as \`loop\`.

- Exit 0 is done, also with findings or no data. Exit 1 is an error, as one sentence on stderr. \`check\` and \`guard\`
  exit 2 for a broken rule, and \`check\` exits 3 when no rule could judge anything.
- Colour and progress appear only on a terminal, and never with \`NO_COLOR\`. \`SPANLOOP_DEBUG=1\` shows an error's stack.
- Every command takes these flags, before or after its name:`;

test("docs/commands.md has every command and flag", async () => {
  const cwd = scratch();
  const GLOBAL = /Global Options:\n((?: .*\n)+)\n?/;
  const parts = [];
  for (const [step, commands] of Object.entries(CATALOG)) {
    const helps = await Promise.all(Object.keys(commands).map((name) => spanloop(cwd, [name, "--help"])));
    if (parts.length === 0) parts.push(COMMANDS_INTRO, `\`\`\`text\n${GLOBAL.exec(helps[0].stdout)[1]}\`\`\``);
    parts.push(`## ${step}`);
    for (const [place, name] of Object.keys(commands).entries()) {
      expect(helps[place], name).toMatchObject({ code: 0, stdout: expect.stringContaining("Examples:") });
      const text = helps[place].stdout
        .replace(GLOBAL, "")
        .replace(/^ +-h, --help .*\n/m, "")
        .replace(/Options:\n\n/, "");
      parts.push(`### ${name}`, `\`\`\`text\n${text.trim()}\n\`\`\``);
    }
  }
  await expect(`${parts.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/commands.md");
});

const SETTINGS_FILES = {
  "spanloop.schema.json":
    "## spanloop.yaml\n\nAt the project's root, or named by `--config`. `spanloop init` writes a commented one.",
  "human-policy.schema.json":
    "## .claude/meta/human-policy.yaml\n\nWhat the loop is for, and when it must call a human. See [Oversight](oversight.md).",
  "user-config.schema.json":
    "## ~/.config/spanloop/config.yaml\n\nSettings that run a program or name a host. They are never read from a project, which may be a stranger's.",
};

function settingRows(schema, path = "") {
  const children = schema.properties ?? schema.items?.properties ?? schema.additionalProperties?.properties ?? {};
  const holder = schema.properties ? "" : schema.items ? "[]" : ".*";
  const isLeaf = Object.keys(children).length === 0;
  const fallback = schema.default === undefined || !isLeaf ? "" : `\`${JSON.stringify(schema.default)}\``;
  const words = schema.enum ? ` One of ${schema.enum.join(", ")}.` : "";
  const own =
    path && (isLeaf || schema.description)
      ? [`| \`${path}\` | ${fallback} | ${`${schema.description ?? ""}${words}`.trim()} |`]
      : [];
  return [
    ...own,
    ...Object.entries(children).flatMap(([key, child]) => settingRows(child, path ? `${path}${holder}.${key}` : key)),
  ];
}

test("docs/settings.md has every setting", async () => {
  const schemas = await publishedSchemas();
  const sections = Object.entries(SETTINGS_FILES).map(
    ([file, intro]) =>
      `${intro}\nIts schema is \`schemas/${file}\`.\n\n| Key | Default | Meaning |\n| --- | --- | --- |\n${settingRows(JSON.parse(schemas.get(file))).join("\n")}`,
  );
  const intro =
    "# Settings\n\nAll three files are optional. An unknown key or a wrong value is an error that names its line.";
  await expect(`${[intro, ...sections].join("\n\n")}\n`).toMatchFileSnapshot("../../docs/settings.md");
});

test("the views and the library keep what they promise, and the docs name all of it", async () => {
  const columns = await scratchWorkspace().store.query(`
    select table_name as view, column_name as name, data_type as type
    from duckdb_columns() where schema_name = 'main' and not internal order by view, column_index`);
  const [views, libraryPage, sdkPage] = ["views", "library", "sdk"].map((page) =>
    readFileSync(`docs/${page}.md`, "utf8"),
  );
  const unnamed = (names, page) => names.filter((name) => !new RegExp(`\\b${name}\\b`).test(page));
  expect(
    unnamed(
      columns.map(({ name }) => name),
      views,
    ),
  ).toEqual([]);
  expect([...unnamed(Object.keys(library), libraryPage), ...unnamed(Object.keys(sdk), sdkPage)]).toEqual([]);

  const promised = [
    ...columns.map(({ view, name, type }) => `${view}.${name} ${type}`),
    ...Object.keys(library)
      .sort()
      .map((name) => `spanloop: ${name}`),
    ...Object.keys(sdk)
      .sort()
      .map((name) => `spanloop/sdk: ${name}`),
  ];
  await expect(`${promised.join("\n")}\n`).toMatchFileSnapshot("promised.txt");
});

test("docs/frameworks.md has every live set-up, at the version that is pinned", () => {
  const rows = [
    ...readFileSync("docs/frameworks.md", "utf8").matchAll(/frameworks\/([\w-]+)\/team\.(\w+)\) \| `(.+?)` (\S+)/g),
  ];
  expect(rows.map(([, folder]) => folder).sort()).toEqual(readdirSync("examples/frameworks").sort());
  for (const [, folder, extension, name, version] of rows) {
    const [file, pin] =
      extension === "py" ? ["requirements.txt", `${name}==${version}\n`] : ["package.json", `"${name}": "${version}"`];
    expect(readFileSync(`examples/frameworks/${folder}/${file}`, "utf8")).toContain(pin);
  }
});

test("the README lists every page, and every link in the docs leads somewhere", () => {
  const pages = readdirSync("docs");
  const readme = readFileSync("README.md", "utf8");
  expect(pages.filter((page) => page.endsWith(".md") && !readme.includes(`(docs/${page})`))).toEqual([]);
  const broken = [
    "README.md",
    "examples/README.md",
    ...pages.filter((page) => page.endsWith(".md")).map((page) => `docs/${page}`),
  ].flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/\]\((?!https?:|#)([^)#\s]+)/g)]
      .filter(([, target]) => !existsSync(join(dirname(file), target)))
      .map(([, target]) => `${file}: ${target}`),
  );
  expect(broken).toEqual([]);
});
