-- One row per tool call or model call of the changed traces.
-- A cost on the outer copy of a model call is shared by the calls inside it.
-- inputs: actors, counting, delegations, in_trace, marked, name_keys
with outer_costs as (
    select call.row_id, copy.cost_usd / count(*) over (partition by copy.row_id) as cost_usd
    from counting as call
    join (select row_id, fences, cost_usd from marked join counting using (row_id) where is_outer_copy and cost_counts and not is_model_call) as copy
        on call.nearest_cost = copy.row_id and call.fences = copy.fences
    where call.is_model_call
),
parents as (select row_id, label as parent_agent, span_id as parent_agent_span_id from actors where role = 'agent')
select
    version, trace_id, span_id, role, call.name,
    make_timestamp(start_ns // 1000) as start_time,
    make_timestamp(end_ns // 1000) as end_time,
    start_ns, end_ns, duration_ms, status, outcome, error_message, service, session_id, source, echo_of,
    coalesce(parent_agent, stated_agent) as agent,
    model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
    coalesce(call.cost_usd, outer_costs.cost_usd) as cost_usd,
    parent_agent,
    parent_agent_span_id,
    call.label as tool,
    -- A tool call that led to no agent may say that it should have, or be named after one.
    role = 'tool' and outcome in ('success', 'failure') and delegations.row_id is null and shape is distinct from 'plain' as is_leaf,
    case when not is_leaf then null when handoff_to is not null then 'handoff' when spawned_agent is not null then 'spawn' end as sign,
    if(sign is null, null, coalesce(handoff_to, spawned_agent)) as sign_of,
    case when sign is not null then '?' when is_leaf then name_keys.key end as leaf_key
from in_trace as call
left join parents on call.owner = parents.row_id
left join name_keys on call.label = name_keys.name
left join outer_costs on call.row_id = outer_costs.row_id
left join delegations on call.row_id = delegations.row_id
where role = 'tool' or is_model_call
