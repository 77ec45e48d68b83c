-- One row per changed agent call, and one per trace without an agent, for the span that stands for its run.
with spawning_tools as (
    select row_id, spawned_agent, task from changed where spawned_agent is not null
)
select
    span.* exclude (parent_span_id, span_key, parent_key, spawned_agent, files, input_tokens, output_tokens,
        cache_read_tokens, cache_write_tokens, cost_usd, span_depth, top_agent, nearest_call, nearest_cost, fences, owner,
        is_wrapper, is_model_call, run_owner) replace (
        if(role = 'agent', coalesce(label, tool.spawned_agent, nullif(name, ''), 'unknown'), null) as label,
        coalesce(span.task, tool.task) as task
    ),
    run_owner = span.row_id as is_run
from in_trace as span
left join spawning_tools as tool on span.nearest_call = tool.row_id
where role = 'agent' or span.row_id = run_owner
