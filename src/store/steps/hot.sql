-- One row per revision that waits for compaction, without the bulky columns. Joins on the hashed ids are much
-- quicker than on the ids.
-- inputs: hot_spans
select
    * exclude (attributes, resource, events, links, scope_name, scope_version, status_message, digest,
        trace_is_inferred, stated_duration_ms, start_time, end_time),
    null::integer as epoch,
    hash(trace_id) as trace_key,
    hash(trace_id, span_id) as span_key,
    if(parent_span_id is null, null, hash(trace_id, parent_span_id)) as parent_key
from hot_spans
