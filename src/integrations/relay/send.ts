import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Alert } from "../../journal/alerts.ts";
import { Documents } from "../../journal/documents.ts";
import { pauseReason } from "../../journal/pause.ts";
import { listLessons } from "../../learning/lessons/list.ts";
import { standingAlerts } from "../../learning/trials/harm-alerts.ts";
import { stableId } from "../../model/ids.ts";
import type { UserConfig } from "../../model/schemas/user-config.ts";
import { DAY_MS } from "../../model/time.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readText, unlessMissing } from "../../system/files.ts";
import { oneLine } from "../../text/escape.ts";
import { plural } from "../../text/format.ts";
import { maskSecretsIn } from "../../text/secrets.ts";
import { callProgram } from "../call-program.ts";

interface News {
  id: string;
  kind: "lesson" | "alert";
  text: string;
  /** When an alert opened, since one that opens again is news again. */
  at?: string;
}

/** Stored in the journal's `relay` topic before the call and after it. */
interface Sending {
  id: string;
  is_sent: boolean;
}

/** Whoever turns relay on wants what is new, not every lesson there ever was. */
const NEWS_FOR_MS = 7 * DAY_MS;
const LONGEST_TEXT = 4000;

/** Sends one recipient the new lessons and the open alerts that it has not had. */
export async function sendNews(workspace: Workspace, relay: UserConfig["relay"], to: string): Promise<void> {
  const ledger = new Documents<Sending>(workspace.journal, "relay");
  const earlier = new Map(ledger.all().map(({ id, is_sent }) => [id, is_sent]));
  for (const { id, kind, text, at } of newsOf(workspace)) {
    const key = stableId("delivery", to, id, at);
    if (earlier.get(key)) continue;
    if (!earlier.has(key) || !hasArrived(workspace, key)) {
      ledger.update(() => [{ id: key, is_sent: false }]);
      // The body starts with our own words, since relay takes one that starts with dashes for a flag.
      const body = `${kind === "alert" ? "Alert" : "New lesson"}: ${oneLine(text, LONGEST_TEXT)}`;
      const payload = JSON.stringify({ id, kind, delivery: key, project: basename(workspace.project.root) });
      await callProgram(workspace, relay, [
        ...["send", to, body, "--subject", `spanloop ${id}`, "--tag", `spanloop,${kind}`, "--payload", payload],
        ...(kind === "alert" ? ["--type", "alert", "--priority", "high"] : ["--type", "status"]),
        ...["--agent", relay.from],
      ]);
    }
    ledger.update(() => [{ id: key, is_sent: true }]);
  }
}

function newsOf(workspace: Workspace): News[] {
  const { journal, clock } = workspace;
  const alerts = standingAlerts(journal).filter(({ status }) => status === "open");
  // The recipient is an agent, so it gets only what could be injected: active lessons, and none during a pause.
  const lessons = (pauseReason(workspace) === null ? listLessons({ journal }) : []).filter(
    ({ updated_at }) => clock().getTime() - Date.parse(updated_at) <= NEWS_FOR_MS,
  );
  return maskSecretsIn([
    ...alerts.map((alert): News => ({ id: alert.id, kind: "alert", text: alertText(alert), at: alert.raised_at })),
    ...lessons.map(({ id, text }): News => ({ id, kind: "lesson", text })),
  ]);
}

/** Two kinds of alert quote an error or a pending lesson, which nobody has approved. */
function alertText({ id, kind, message, session_ids }: Alert): string {
  const details = `A human can read the details with \`spanloop why ${id}\`.`;
  if (kind === "recurring_issue")
    return `An issue is unresolved after ${plural(session_ids.length, "session")}. ${details}`;
  return kind === "contradiction" ? `Two lessons contradict each other. ${details}` : message;
}

/** A call that timed out or was cut short may have stored its message. relay has no way to ask, but inboxes are files. */
function hasArrived({ project: { env, home, root } }: Workspace, key: string): boolean {
  const folder = resolve(root, env.RELAY_DIR || join(home, ".relay"));
  const files = unlessMissing(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return files.some((file) => basename(file) === "inbox.jsonl" && readText(join(folder, file))?.includes(key));
}
