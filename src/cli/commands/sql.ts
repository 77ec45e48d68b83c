import { buffer } from "node:stream/consumers";
import { UserError } from "../../model/errors.ts";
import { toJson } from "../../model/json.ts";
import { decodeText } from "../../system/decode.ts";
import { csvCell } from "../../text/escape.ts";
import { plural } from "../../text/format.ts";
import type { CommandDefinition } from "../command.ts";
import { wholeNumber } from "../flags.ts";
import { table } from "../layout.ts";

interface Result {
  columns: string[];
  rows: unknown[][];
}

const TABLE_ROWS = 1000;
const TABLE_CELL_WIDTH = 80;

export default {
  configure: (command) =>
    command
      .description("Run a read-only SQL query. The output is raw: secrets in traces are not masked.")
      .argument("<query>", "one SELECT, or - to read it from stdin")
      .option("--csv", "print CSV with a header")
      .option("--limit <count>", `the most rows (default: ${TABLE_ROWS} in a table, else all)`, wholeNumber)
      // A query may begin with a comment.
      .allowUnknownOption()
      .allowExcessArguments(),
  examples: [
    'spanloop sql "from agent_stats order by p95_ms desc"',
    'spanloop sql --csv "select tool, count(*) from tool_calls group by all"',
    'spanloop sql "describe agent_calls"',
    "spanloop sql --json - < query.sql",
  ],
  async run({ args, options }, context) {
    const [given = ""] = args;
    const mistyped = args.find((word) => /^--?[a-z]\S*$/i.test(word));
    if (mistyped) throw new UserError(`unknown option '${mistyped}'. See \`spanloop sql --help\`.`);
    if (args.length > 1) throw new UserError("Put the whole query in quotes.");
    const { json } = context.globals;
    if (json && options.csv) throw new UserError("Give --json or --csv, not both.");
    const query = given === "-" ? decodeText(await buffer(process.stdin)) : given;
    const { store } = await context.reader();
    const result = await store.select(query, {
      maxRows: options.limit ?? (json || options.csv ? undefined : TABLE_ROWS),
    });
    context.write(json ? jsonText(result) : options.csv ? csvText(result) : tableText(result));
    if (result.isCut)
      context.note(`There are more than ${plural(result.rows.length, "row")}. Raise --limit to see them.`);
    else if (process.stdout.isTTY) context.note(`${plural(result.rows.length, "row")}, raw: secrets are not masked.`);
  },
} satisfies CommandDefinition<{ csv?: boolean; limit?: number }>;

function jsonText({ columns, rows }: Result): string {
  const objects = rows.map((row) => toJson(Object.fromEntries(columns.map((name, place) => [name, row[place]]))));
  return rows.length === 0 ? "[]" : `[\n  ${objects.join(",\n  ")}\n]`;
}

function csvText({ columns, rows }: Result): string {
  return `${[columns, ...rows].map((row) => row.map(csvCell).join(",")).join("\n")}\n`;
}

function tableText({ columns, rows }: Result): string {
  const text = (value: unknown): string =>
    value === null ? "NULL" : typeof value === "object" ? toJson(value) : String(value);
  return table(
    rows,
    columns.map((title, place) => ({
      title,
      cell: (row) => text(row[place]),
      align: rows.some((row) => typeof row[place] === "number") ? "right" : undefined,
      width: columns.length > 1 ? TABLE_CELL_WIDTH : undefined,
      style: (row) => (row[place] === null ? "dim" : undefined),
    })),
  );
}
