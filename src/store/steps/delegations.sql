-- One row per tool call that led to an agent, with the last agent call that ran within it. A handoff has none.
-- inputs: agents, frames, handoffs, marked, name_keys, strays
with below as (
    select nearest_tool as tool, row_id as agent, end_ns from agents where role = 'agent' and is_in_tool
),
outside_tools as (
    select row_id, trace_key, start_ns, end_ns, key from agents join name_keys on label = name_keys.name where role = 'agent' and not is_in_tool
),
-- Some tracers put the agent beside the tool call that is named after it.
beside as (
    select tool.row_id, agent.row_id, agent.end_ns
    from (
        select row_id, trace_key, start_ns, end_ns, key
        from marked
        join name_keys on coalesce(spawned_agent, label) = name_keys.name
        where role = 'tool' and key in (select key from outside_tools)
    ) as tool
    join outside_tools as agent using (trace_key, key)
    where agent.start_ns between tool.start_ns and tool.end_ns
),
led_to as (
    select * from below
    union all
    select * from beside
    union all
    select tool, row_id, null from strays where tool is not null
    union all
    select row_id, null, null from handoffs where receiver is not null
    union all
    select nearest_tool, null, null from frames where is_in_tool and role = 'agent'
)
select tool as row_id, arg_max(agent, (end_ns, agent)) as agent
from led_to
group by tool
