-- One row per agent or tool call in a table of calls, with its lane and a key that orders the lane. A lane is the calls
-- of one kind under one agent call; for top agents it is the session, else the trace.
create macro internal.steps_of(calls) as table
select
    if(role = 'agent', 'agents', 'tools') as level,
    if(
        role = 'agent' and parent_agent_span_id is null and session_id is not null,
        hash(session_id),
        hash(trace_id, parent_agent_span_id, role)
    ) as lane,
    create_sort_key(start_ns, 'asc nulls last', end_ns, 'asc nulls last', trace_id, 'asc nulls last', span_id, 'asc nulls last') as turn,
    trace_id,
    span_id,
    coalesce(tool, agent) as step,
    case outcome when 'success' then true when 'failure' then false end as is_success,
    start_time,
    duration_ms,
    agent,
    service,
    echo_of,
    version
from query_table(calls)
where role in ('agent', 'tool')
