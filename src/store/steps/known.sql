-- One row per compacted span of the reopened traces, in the shape of the waiting ones.
-- inputs: internal.cold_spans, internal.dead, reopened
select
    * exclude (attributes, resource, events, links, scope_name, scope_version, status_message, digest,
        trace_is_inferred, stated_duration_ms, start_time, end_time, epoch),
    row_id as place,
    epoch,
    hash(trace_id) as trace_key,
    hash(trace_id, span_id) as span_key,
    if(parent_span_id is null, null, hash(trace_id, parent_span_id)) as parent_key
from internal.cold_spans
semi join (select distinct unnest(span_epochs) as epoch from reopened) using (epoch)
semi join reopened using (trace_id)
anti join internal.dead on row_id = dead.id
