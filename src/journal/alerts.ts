import { maskSecretsIn } from "../text/secrets.ts";
import { Documents } from "./documents.ts";
import type { Journal } from "./journal.ts";
import { type Stamp, stamp } from "./stamp.ts";

export type AlertKind = "drift" | "recurring_issue" | "application_rate" | "contradiction" | "harmful_lesson";

export interface AlertDraft {
  /** From `stableId("alert", kind, ...subject)`, so that a condition that lasts is one alert. */
  id: string;
  kind: AlertKind;
  message: string;
  reasoning: string;
  /** The figure and the threshold that it passed, where there are any. */
  value: number | null;
  threshold: number | null;
  session_ids: string[];
  lesson_ids: string[];
  /** The meta-retrospection that last found it. */
  batch_id: string | null;
}

/** Something that a human should know. Stored in the journal's `alerts` topic. */
export interface Alert extends AlertDraft {
  /** `acknowledged`: it holds, and a human has seen it. `cleared`: it has ceased to hold, and may open again. */
  status: "open" | "acknowledged" | "cleared";
  /** When it last opened. */
  raised_at: string;
  _meta: Stamp;
}

export function alertsOf(journal: Journal): Documents<Alert> {
  return new Documents(journal, "alerts");
}

/** Makes `drafts` the alerts of these kinds that hold, and clears the others. Gives those that this call opened. */
export function settleAlerts(journal: Journal, kinds: readonly AlertKind[], drafts: readonly AlertDraft[]): Alert[] {
  const _meta = stamp(journal.clock);
  const opened = new Set<string>();
  const written = alertsOf(journal).update((current) => {
    opened.clear();
    const holding = maskSecretsIn(drafts).map((draft): Alert => {
      const known = current.get(draft.id);
      if (known && known.status !== "cleared")
        return known.message === draft.message ? known : { ...known, ...draft, _meta };
      opened.add(draft.id);
      return { ...draft, status: "open", raised_at: _meta.time, _meta };
    });
    const gone = [...current.values()].filter(
      ({ id, kind, status }) =>
        status !== "cleared" && kinds.includes(kind) && drafts.every((draft) => draft.id !== id),
    );
    return [...holding, ...gone.map((alert): Alert => ({ ...alert, status: "cleared", _meta }))];
  });
  return written.filter(({ id }) => opened.has(id));
}
