-- One row per agent call of the changed traces, and one of role `other` for each trace that has no agent.
with own_usage as (
    select
        coalesce(owner, run_owner) as row_id,
        sum(input_tokens)::bigint as input_tokens,
        sum(output_tokens)::bigint as output_tokens,
        sum(cache_read_tokens)::bigint as cache_read_tokens,
        sum(cache_write_tokens)::bigint as cache_write_tokens,
        sum(cost_usd::decimal(27, 12))::double as cost_usd,
        -- Its first model call knows the task and the model.
        arg_min(if(role = 'llm', task, null), turn) as task,
        arg_min(if(role = 'llm', model, null), turn) as model
    from (select *, create_sort_key(start_ns, 'asc nulls first', span_id, 'asc nulls last') as turn from in_trace)
    where role = 'llm' or coalesce(input_tokens, output_tokens, cost_usd) is not null
    group by all
),
-- A run is credited with all that happened below it, a nested agent with its own calls.
credits as materialized (
    select
        unnest([run_owner, nullif(owner, run_owner)]) as row_id,
        role = 'tool' as is_tool,
        create_sort_key(start_ns, 'asc nulls last', end_ns, 'asc nulls last', span_id, 'asc nulls last') as turn,
        label as tool,
        if(outcome = 'failure', coalesce(error_message, ''), null) as error,
        if(outcome = 'success', files, null) as files,
        cost_usd
    from in_trace
    where role = 'tool' or cost_usd is not null
),
tools as (
    select row_id, list_grade_up(list(turn)) as turns, list_select(list(tool), turns) as names, list_select(list(error), turns) as errors
    from credits
    where is_tool and row_id is not null
    group by row_id
),
results as (
    select
        row_id,
        list_sort(list_distinct(flatten(list(files)))) as files,
        sum(cost_usd::decimal(27, 12))::double as cost_usd
    from credits
    where files is not null or cost_usd is not null
    group by row_id
),
-- The top agents of a session form a lane across traces, so their sequences are counted at query time. So is a nested
-- lane that could repeat one of those, or its trace would count twice.
session_tops as (
    select trace_key, label from actors where role = 'agent' and nearest_agent is null and session_id is not null
),
lookalike_lanes as (
    select distinct nearest_agent from actors join session_tops using (trace_key, label)
)
select
    actor.version,
    actor.trace_id,
    actor.span_id,
    if(actor.role = 'agent', 'agent', 'other') as role,
    actor.name,
    actor.start_time,
    actor.end_time,
    actor.start_ns,
    actor.end_ns,
    actor.duration_ms,
    actor.status,
    actor.outcome,
    actor.error_message,
    actor.service,
    actor.session_id,
    actor.source,
    actor.echo_of,
    coalesce(actor.label, actor.stated_agent) as agent,
    coalesce(actor.model, own_usage.model) as model,
    own_usage.* exclude (row_id, task, model),
    parent.label as parent_agent,
    parent.span_id as parent_agent_span_id,
    coalesce(actor.task, own_usage.task) as task,
    actor.task_type,
    actor.stated_tier,
    actor.validation_status,
    parent.stated_tier as parent_stated_tier,
    actor.agents_above + 1 as depth,
    actor.is_cut,
    actor.is_looped,
    actor.is_run,
    if(actor.nearest_agent is null, actor.session_id is not null, lookalike_lanes.nearest_agent is not null) as is_counted_late,
    actor.run,
    tools.names as tools_used,
    list_filter(
        list_transform(tools.errors, lambda error, place: {tool: tools.names[place], text: error, step: place - 1}),
        lambda step: step.text is not null
    ) as tool_errors,
    results.files as files_touched,
    results.cost_usd as run_cost_usd
from actors as actor
left join actors as parent on actor.nearest_agent = parent.row_id
left join own_usage on actor.row_id = own_usage.row_id
left join tools on actor.row_id = tools.row_id
left join results on actor.row_id = results.row_id
left join lookalike_lanes on actor.nearest_agent = lookalike_lanes.nearest_agent
