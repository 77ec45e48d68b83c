// A fork of a session may repeat its history under its own id, which no single file shows. Each writer
// looks after its own write, and withdraws every copy but one.
import { RAW_SPAN_SQL, type StoredSpan, spanOf } from "../store/rows.ts";
import type { Store } from "../store/store.ts";

const SHARING_TRACES = `
  with keyed as materialized (
    select trace_id, hash(span_id, start_ns) as key from internal.stored_spans where internal.has_trait(source, 'forks')
  ),
  shared as (select key from keyed group by key having count(*) > 1 and bool_or(trace_id in (select unnest($sessions))))
  select distinct trace_id from keyed semi join shared using (key)`;

/** Shared history counts for the session that first did something of its own, or never did: as a rule the original. */
const MISPLACED = `
  with members as (
    select trace_id, span_id, start_ns, count(*) over (partition by span_id, start_ns) > 1 as is_shared
    from internal.stored_spans
    where list_contains($traces, trace_id) and internal.has_trait(source, 'forks') and parent_span_id is not null
  ),
  sessions as (select trace_id, min(start_ns) filter (not is_shared) as own_start from members group by trace_id),
  judged as (
    select trace_id, span_id,
      row_number() over (partition by span_id, start_ns order by own_start nulls first, trace_id) > 1 as is_copy
    from members join sessions using (trace_id)
    where is_shared
  )
  select ${RAW_SPAN_SQL}, is_copy
  from internal.stored_spans join judged using (trace_id, span_id)
  where is_retracted <> is_copy`;

export async function reconcileForks(store: Store, sessions: string[]): Promise<void> {
  const sharing = sessions.length === 0 ? [] : await store.query<{ trace_id: string }>(SHARING_TRACES, { sessions });
  if (sharing.length === 0) return;
  const traces = sharing.map(({ trace_id }) => trace_id);
  const misplaced = await store.query<StoredSpan & { is_copy: boolean }>(MISPLACED, { traces });
  // One step up in rank, so that a withdrawn span can come back, and reading its file again changes nothing.
  const spans = misplaced.map(({ is_copy, ...stored }) => ({
    ...spanOf(stored),
    is_retracted: is_copy,
    modified_ms: (stored.modified_ms ?? 0) + 1,
  }));
  if (spans.length > 0) await store.append({ spans });
}
