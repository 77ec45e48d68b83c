// What has changed since an earlier state of the store, for whoever keeps something derived from runs.
import { coldRowsSql } from "./file-views.ts";
import { currentManifest } from "./manifest.ts";
import type { Store } from "./store.ts";

/** A state of the store. What waited for compaction then counts as later. */
export interface Mark {
  /** Changes when facts are deleted or labelled anew, which leaves no new row to tell of it. */
  history: string;
  watermark: number;
  recordFiles: string[];
}

/** Every run or call that came, went or changed has one of these traces, or is a record with one of these ids. */
export interface Changes {
  trace_ids: string[];
  record_ids: string[];
}

export function markOf({ layout }: Store): Mark {
  const { rules, deletion, watermark = 0, files = [] } = currentManifest(layout) ?? {};
  const recordFiles = files.filter(({ kind }) => kind === "runs").map(({ name }) => name);
  return { history: `${rules} ${deletion}`, watermark, recordFiles };
}

/** The mark must be of the store's present history. */
export async function changesSince(store: Store, { watermark, recordFiles }: Mark): Promise<Changes> {
  const files = currentManifest(store.layout)?.files.filter(({ name }) => !recordFiles.includes(name)) ?? [];
  const [changes] = await store.query<Changes>(
    `with records as (
       select id, trace_id from (${coldRowsSql(store.layout, "runs", files)})
       union select id, trace_id from internal.hot_runs
     ),
     touched as (
       select trace_id from internal.cold_traces where epoch > ${watermark}
       union select trace_id from internal.hot_spans
       union select trace_id from records where trace_id is not null
     ),
     -- The traces of one session make one run, and its transcript takes their place.
     sessions as (
       select unnest([echo_of, session_id]) from internal.cold_traces semi join touched using (trace_id)
       union select unnest([echo_of, session_id]) from internal.hot_spans
     )
     select
       array(from touched union select trace_id from internal.cold_traces where echo_of in (from sessions)) as trace_ids,
       array(select distinct id from records) as record_ids`,
  );
  return changes as Changes;
}
