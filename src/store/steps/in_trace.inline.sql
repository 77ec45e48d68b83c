-- One row per changed span, with what it takes from its trace and from the other spans of its call.
-- A tool call that only ran an agent ends as that agent did.
-- inputs: actors, counted, delegations, fresh_traces, tool_twins
with faults as (
    select row_id, unnest(min(fault))
    from (
        select delegations.row_id, {'outcome': outcome, 'error_message': error_message, 'is_relayed': outcome = 'failure', 'is_own': false} as fault
        from delegations
        join actors on delegations.agent = actors.row_id
        where outcome in ('failure', 'cancelled')
        union all
        select above, (outcome, error_message, false, true)
        from tool_twins
        qualify outcome = 'failure' and attempt is not distinct from max(attempt) over (partition by above)
    )
    group by row_id
)
select
    span.* replace (
        coalesce(span.session_id, trace.session_id) as session_id,
        trace.echo_of as echo_of,
        -- A trace with no agent is a run as a whole.
        if(trace.agent_calls = 0, trace.head, span.run_owner) as run_owner,
        coalesce(if(is_presumed or (faults.is_own and span.outcome = 'success'), faults.outcome, null), span.outcome) as outcome,
        coalesce(span.error_message, if(is_presumed or faults.is_own, faults.error_message, null)) as error_message
    ),
    coalesce(faults.is_relayed, false) as is_relayed,
    trace.version
from counted as span
join fresh_traces as trace on span.trace_key = hash(trace.trace_id)
left join faults on span.row_id = faults.row_id
