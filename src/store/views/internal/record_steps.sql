-- One row per tool call that a run record lists. A record has one outcome, which stands for each of its steps.
-- A record that names a trace is left out: the trace has the calls.
-- inputs: internal.records
create view internal.record_steps as
select
    'tools' as level,
    hash(run_key) as lane,
    create_sort_key(generate_subscripts(tools_used, 1), 'asc nulls last') as turn,
    null::varchar as trace_id,
    null::varchar as span_id,
    unnest(tools_used) as step,
    if(outcome in ('unknown', 'cancelled'), null, outcome = 'success') as is_success,
    coalesce(timestamp, created_at) as start_time,
    null::double as duration_ms,
    agent,
    null::varchar as service,
    null::varchar as echo_of,
    null::ubigint as version
from internal.records as record
where record.trace_id is null and len(tools_used) > 1
