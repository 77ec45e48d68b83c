-- One row per trace.
-- inputs: internal.stored_traces
create view traces as
select
    trace_id, root_name, start_time, end_time, duration_ms, spans, roots, orphans, looped_spans, max_depth, error_spans,
    agent_calls, tool_calls, llm_calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd,
    service, session_id, source, failed_spans
from internal.stored_traces
where spans > 0
