-- One row per sequence of 2 to 6 consecutive agent calls or tool calls.
with steps as (
    select
        'agents' as level,
        -- Top agents follow one another in their session, else in their trace.
        if(parent_agent_span_id is null and session_id is not null, array(session_id), array(trace_id, parent_agent_span_id)) as lane,
        trace_id as origin, span_id, start_ns, end_ns, agent as step, coalesce(traced_outcome, outcome) as outcome
    from agent_calls
    union all
    select 'tools', array(trace_id, agent_span_id), trace_id, span_id, start_ns, end_ns, tool, outcome
    from tool_calls
    union all
    select 'tools', array(run_key), run_key, null, place, null, step, if(outcome in ('success', 'unknown', 'cancelled'), outcome, 'failure')
    from (select distinct * from records where trace_id is null)
    lateral view posexplode(tools_used) as place, step
),
windows as (
    select level, origin, collect_list(step) over ahead as names, collect_list(outcome) over ahead as outcomes
    from steps
    window ahead as (
        partition by level, lane
        order by start_ns nulls last, end_ns nulls last, origin, span_id
        rows between current row and 5 following
    )
),
occurrences as (
    select level, origin, slice(names, 1, n) as steps, slice(outcomes, 1, n) as outcomes
    from windows
    lateral view explode(array(2, 3, 4, 5, 6)) as n
    where n <= size(names)
),
totals as (
    select
        level,
        steps,
        count(*) as occurrences,
        count(distinct origin) as traces,
        count_if(forall(outcomes, outcome -> outcome = 'success')) as successes,
        count_if(array_contains(outcomes, 'failure')) as failures
    from occurrences
    group by level, steps
)
select *, try_divide(successes, successes + failures) as success_rate
from totals
