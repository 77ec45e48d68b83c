import { closeSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { digestOf } from "../../model/ids.ts";
import type { JsonObject } from "../../model/json.ts";
import { decode } from "../../system/decode.ts";
import { namesIn } from "../../system/files.ts";
import { newThread, subagentSpanId, type Thread } from "../sessions/thread.ts";
import { objectOf, present, textOf } from "../sessions/values.ts";

const HEAD_BYTES = 65_536;
const DEEPEST = 10;

/** The thread that a file's first row announces. */
export function threadOf(meta: JsonObject, path: string | null): Thread {
  const id = textOf(meta.id) ?? digestOf(meta);
  const spawn = objectOf(objectOf(objectOf(meta.source).subagent).thread_spawn);
  const parent = textOf(spawn.parent_thread_id);
  const metadata = present({ version: textOf(meta.cli_version), git_branch: textOf(objectOf(meta.git).branch) });
  if (!parent) return newThread(id, { metadata });
  const spanId = subagentSpanId(id);
  const agent = textOf(spawn.agent_role) ?? "subagent";
  return newThread(sessionAbove(parent, path), { spanId, agent, parentSpanId: `spawn-of-${spanId}` });
}

/** A subagent names only its parent, which may be a subagent too. The files beside it lead up to the session. */
function sessionAbove(thread: string, path: string | null, depth = 0): string {
  const name = path && depth < DEEPEST && namesIn(dirname(path)).find((each) => each.endsWith(`${thread}.jsonl`));
  const parent = name && /^.*?"parent_thread_id":\s*"([\w-]+)"/.exec(headOf(join(dirname(path), name)))?.[1];
  return parent ? sessionAbove(parent, path, depth + 1) : thread;
}

function headOf(path: string): string {
  const [descriptor, head] = [openSync(path, "r"), Buffer.alloc(HEAD_BYTES)];
  try {
    return decode(head.subarray(0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}
