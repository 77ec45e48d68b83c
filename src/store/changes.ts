// What has changed since an earlier state of the store, for whoever keeps something derived from runs.
import { currentManifest } from "./manifest.ts";
import type { Store } from "./store.ts";

/** A state of the store. What waited for compaction then counts as later. */
export interface Mark {
  /** Changes when facts are deleted or labelled anew, which leaves no new row to tell of it. */
  history: string;
  watermark: number;
}

/** Every run or call that came, went or changed has one of these traces, or is a record with one of these ids. */
export interface Changes {
  trace_ids: string[];
  record_ids: string[];
}

export function markOf({ layout }: Store): Mark {
  const { rules, deletion, watermark = 0 } = currentManifest(layout) ?? {};
  return { history: `${rules} ${deletion}`, watermark };
}

/** The mark must be of the store's present history. */
export async function changesSince(store: Store, { watermark }: Mark): Promise<Changes> {
  const [changes] = await store.query<Changes>(
    `with scores as (
       select run_key, trace_id from internal.cold_scores where epoch > ${watermark}
       union select run_key, trace_id from internal.hot_scores
     ),
     records as (
       select id, trace_id from internal.cold_runs where epoch > ${watermark}
       union select id, trace_id from internal.hot_runs
       union select id, trace_id from internal.cold_runs semi join scores using (run_key)
     ),
     touched as (
       select trace_id from internal.cold_traces where epoch > ${watermark}
       union select trace_id from internal.hot_spans
       union select trace_id from records
       union select trace_id from scores
     ),
     -- The traces of one session make one run, and its transcript takes their place.
     sessions as (
       select unnest([echo_of, session_id]) from internal.cold_traces semi join touched using (trace_id)
       union select unnest([echo_of, session_id]) from internal.hot_spans
     )
     select
       array(from touched where trace_id is not null union select trace_id from internal.cold_traces where echo_of in (from sessions)) as trace_ids,
       array(select distinct id from records) as record_ids`,
  );
  return changes as Changes;
}
