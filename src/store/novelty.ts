import type { Session } from "./duckdb.ts";
import type { HotFile } from "./hot-files.ts";
import { readParquetSql } from "./layout.ts";
import { TABLES } from "./tables.ts";

export interface Tally {
  added: number;
  /** Known, and replaced by a fuller revision. */
  updated: number;
  known: number;
}

const RANK = "(stage, coalesce(end_ns, -1), modified_ms, is_retracted, size, row_id)";

/** `changes` is false when storing the draft would change no answer, now or later. */
type Novelty = Tally & { changes: boolean };

/** Compares a draft with the store. */
export function tallyOf(session: Session, draft: HotFile): Promise<Novelty> {
  return draft.kind === "spans" ? tallySpans(session, draft) : tallyKeys(session, draft);
}

async function tallySpans(session: Session, draft: HotFile): Promise<Novelty> {
  const columns = "trace_id, span_id, digest, stage, end_ns, modified_ms, is_retracted, size, row_id";
  const [tally] = await session.query<Novelty>(`
    with given as (select ${columns} from ${readParquetSql([draft.path])}),
    epochs as (select distinct unnest(list_append(span_epochs, epoch)) as epoch from internal.cold_traces semi join given using (trace_id)),
    stored as (
      select ${columns} from internal.cold_spans semi join epochs using (epoch) semi join given using (trace_id, span_id)
      union all
      select ${columns} from internal.hot_spans semi join given using (trace_id, span_id)
    ),
    best as (
      select is_given, trace_id, span_id, max(${RANK}) as rank, arg_max(digest, ${RANK}) as digest,
        arg_max(is_retracted, ${RANK}) as is_retracted, count(*) filter (not is_retracted) as copies
      from (select *, true as is_given from given union all select *, false from stored)
      group by is_given, trace_id, span_id
    ),
    compared as (
      select new.copies, old.rank is null or new.rank > old.rank as wins, not new.is_retracted and wins as counts,
        coalesce(old.is_retracted, true) as was_absent, new.digest <> old.digest as differs
      from (from best where is_given) as new
      left join (from best where not is_given) as old using (trace_id, span_id)
    )
    select
      count(*) filter (counts and was_absent) as added,
      count(*) filter (counts and not was_absent and differs) as updated,
      sum(copies) - added - updated as known,
      bool_or(wins) as changes
    from compared`);
  return tally as Novelty;
}

async function tallyKeys(session: Session, { kind, path }: HotFile): Promise<Novelty> {
  const { key } = TABLES[kind];
  const [tally] = await session.query<Novelty>(`
    with stored as (select ${key}, true as is_stored from internal.cold_${kind} union select ${key}, true from internal.hot_${kind})
    select count(distinct ${key}) filter (is_stored is null) as added, 0 as updated, count(*) - added as known, added > 0 as changes
    from ${readParquetSql([path])} left join stored using (${key})`);
  return tally as Novelty;
}
