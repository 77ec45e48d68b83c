// Times readers right after a write, and the writers that come before them.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { duration } from "../../../src/text/format.ts";
import { inTurns, node, OWN_CLI, ratios, spread, type Timed } from "./measure.ts";

/** Another build's cli.js, which is given the same work in a project of its own. */
const OTHER_CLI = process.env.SPANLOOP_BENCH_OTHER;

export const HEADS = ["Measure", "Result", "Beside it", "Ratio", ...(OTHER_CLI ? ["The other build"] : [])];

/** A build of spanloop at work in a folder. */
export class Subject {
  constructor(
    readonly folder: string,
    private readonly cli = OWN_CLI,
  ) {}

  run(...args: string[]): Timed {
    return node(this.folder, [this.cli, ...args]);
  }

  hook(event: object): Timed {
    const input = JSON.stringify({ session_id: randomUUID(), cwd: this.folder, ...event });
    return node(this.folder, [this.cli, "hook"], input);
  }

  prompt(prompt: string): Timed {
    return this.hook({ hook_event_name: "UserPromptSubmit", prompt });
  }
}

/** Our build and, where one is named, the other, each in a project that `prepare` has filled. */
export function subjects(newFolder: () => string, prepare: (subject: Subject) => void): Subject[] {
  const all = [OWN_CLI, ...(OTHER_CLI ? [OTHER_CLI] : [])].map((cli) => new Subject(newFolder(), cli));
  all.forEach(prepare);
  return all;
}

export interface Step {
  name: string;
  run(subject: Subject): Timed;
}

export const command = (name: string, ...args: string[]): Step => ({
  name: `\`${name}\``,
  run: (subject) => subject.run(...name.split(" "), ...args),
});

export const EXEC = command("exec", "--agent", "coder", "--", "true");

export const INGEST_RECORD: Step = {
  name: "`ingest` of a run record",
  run(subject) {
    const record = { id: randomUUID(), task: "Fix the redirect after login", agent: "coder", outcome: "success" };
    writeFileSync(join(subject.folder, "record.json"), JSON.stringify(record));
    return subject.run("ingest", "record.json");
  },
};

export const EMPTY_NODE: Step = { name: "`node -e 0`", run: ({ folder }) => node(folder, ["-e", "0"]) };

const SELECT_ONE = `require(${JSON.stringify(createRequire(import.meta.url).resolve("@duckdb/node-api"))})
  .DuckDBInstance.create().then((instance) => instance.connect()).then((connection) => connection.runAndReadAll("select 1"))`;

export const BARE_DUCKDB: Step = { name: "bare DuckDB", run: ({ folder }) => node(folder, ["-e", SELECT_ONE]) };

/** A table row: `step` on each build, in turns with `floor`. `before` and `after` are not timed. */
export function rowOf(
  all: Subject[],
  step: Step,
  floor: Step,
  { before, after, turns = 5 }: { before?: Step; after?(subject: Subject): void; turns?: number } = {},
): string[] {
  const turnOf = (subject: Subject) => (): Timed => {
    before?.run(subject);
    const timed = step.run(subject);
    after?.(subject);
    return timed;
  };
  const [own, other] = all as [Subject, Subject?];
  const ms = inTurns({ floor: () => floor.run(own), own: turnOf(own), ...(other && { other: turnOf(other) }) }, turns);
  return [
    before ? `${step.name} after ${before.name}` : step.name,
    spread(ms.own, duration),
    `${floor.name}: ${spread(ms.floor, duration)}`,
    ratios(ms.own, ms.floor),
    ...(other ? [`${spread(ms.other, duration)}, ${ratios(ms.other, ms.floor)}`] : OTHER_CLI ? [""] : []),
  ];
}

/** Each reader after each write. A `query` ends the turn, so that one write is all that the next reader finds new. */
export function rowsAfter(all: Subject[], writes: Step[], readers: Step[], floor: Step, turns?: number): string[][] {
  const after = (subject: Subject): unknown => subject.run("query", "anything");
  return readers.flatMap((reader) => writes.map((before) => rowOf(all, reader, floor, { before, after, turns })));
}
