import { randomUUID } from "node:crypto";
import { appendFileSync, cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { markdownTable } from "../learning/support/markdown.ts";
import {
  BARE_DUCKDB,
  command,
  EMPTY_NODE,
  EXEC,
  HEADS,
  INGEST_RECORD,
  rowOf,
  rowsAfter,
  type Step,
  type Subject,
  subjects,
} from "./support/after-write.ts";
import { temporaryFolder } from "./support/receivers.ts";

const TASK = "fix the failing tests and update the readme";
/** The Stop hook's recorder reads the transcript twice, two seconds apart. */
const RECORDER_MS = 6000;

/** Adds a prompt and an answer to the main transcript of middle size, and gives its path. */
function grow({ folder }: Subject): string {
  const root = join(folder, "transcripts", "claude-code");
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((name) => /(^|\/)[0-9a-f-]{36}\.jsonl$/.test(name))
    .map((name) => join(root, name))
    .sort((a, b) => statSync(a).size - statSync(b).size);
  const path = paths[paths.length >> 1] as string;
  const rows = readFileSync(path, "utf8").split("\n").filter(Boolean);
  const { sessionId, cwd, uuid, timestamp } = rows.map((row) => JSON.parse(row)).findLast((row) => row.uuid);
  const rowAt = (seconds: number, parentUuid: string, message: { role: string; [field: string]: unknown }) => ({
    ...{ type: message.role, uuid: randomUUID(), parentUuid, sessionId, cwd, message },
    timestamp: new Date(Date.parse(timestamp) + seconds * 1000).toISOString(),
  });
  const asked = rowAt(1, uuid, { role: "user", content: "Explain the last change." });
  const content = [{ type: "text", text: "It renames a function." }];
  const answered = rowAt(2, asked.uuid, { role: "assistant", id: randomUUID(), model: "example", content });
  appendFileSync(path, `\n${JSON.stringify(asked)}\n${JSON.stringify(answered)}\n`);
  return path;
}

const INGEST_TRANSCRIPT: Step = {
  name: "`ingest` of a grown transcript",
  run: (subject) => subject.run("ingest", grow(subject)),
};

const STOP: Step = {
  name: "The Stop hook",
  run: (subject) => subject.hook({ hook_event_name: "Stop", transcript_path: grow(subject) }),
};

export default function transcripts(): string {
  const title = "### Right after a write, on real transcripts";
  const data = process.env.SPANLOOP_DATA;
  if (!data) return `${title}\n\nSkipped: SPANLOOP_DATA must name a folder that has transcripts/claude-code.`;
  const all = subjects(temporaryFolder, (subject) => {
    cpSync(join(data, "transcripts"), join(subject.folder, "transcripts"), { recursive: true });
    subject.run("init");
    subject.run("ingest", "transcripts");
  });
  const writes = [INGEST_TRANSCRIPT, EXEC];
  const prompt: Step = { name: "The prompt hook", run: (subject) => subject.prompt(TASK) };
  const readers = [command("stats"), command("check"), command("runs"), command("query", TASK), command("learn")];
  const waitForRecorder = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RECORDER_MS);
  const rows = [
    ...rowsAfter(all, writes, [prompt], EMPTY_NODE),
    ...rowsAfter(all, writes, readers, BARE_DUCKDB),
    rowOf(all, command("sql", "select 1"), BARE_DUCKDB),
    ...[INGEST_TRANSCRIPT, INGEST_RECORD].map((write) => rowOf(all, write, BARE_DUCKDB)),
    // Enough calls in a row that one of them finds a backlog worth compacting.
    rowOf(all, EXEC, BARE_DUCKDB, { turns: 11 }),
    rowOf(all, STOP, EMPTY_NODE, { after: waitForRecorder }),
  ];
  return `${title}\n\n${markdownTable(HEADS, rows)}`;
}
