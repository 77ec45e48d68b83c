-- One row per session, trace or run that was looked back on: the top-level fields of its retrospection.
-- inputs: internal.documents
create view retrospections as
select
    id as session_id,
    (document ->> 'timestamp')::timestamp as timestamp,
    document ->> 'intent' as intent,
    document ->> 'outcome' as outcome,
    document -> 'learnings' as learnings,
    document -> 'failures' as failures,
    (document ->> 'time_spent_minutes')::double as time_spent_minutes,
    document ->> 'reasoning' as reasoning,
    document -> '_meta' as _meta
from internal.documents('retrospections')
