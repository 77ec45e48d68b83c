-- One row per tool call.
-- inputs: internal.actions
create view tool_calls as
select
    trace_id, span_id, start_time, service, session_id, agent, outcome, duration_ms, error_message,
    tool, parent_agent_span_id as agent_span_id, status, start_ns, end_ns
from internal.actions
where role = 'tool'
