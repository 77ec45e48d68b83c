-- One row per tool call that looks like a delegation and led to no agent: it says that it is one, or it is named after
-- an agent that has a tier.
-- inputs: internal.actions, internal.name_key, internal.policy
create view internal.untied_calls as
with known as (
    select internal.name_key(agent) as key, min(agent) as agent, arg_min(tier, agent) as tier
    from (select unnest(tiers, recursive := true) from internal.policy)
    group by all
),
callers as (select unnest(tiers, recursive := true) from internal.policy)
select
    trace_id, span_id, start_time, service, session_id, call.outcome, call.tool,
    call.agent as parent_agent,
    callers.tier as parent_tier,
    coalesce(known.agent, nullif(sign_of, ''), 'unnamed') as agent,
    known.tier,
    coalesce(sign, 'spawn') as edge,
    'no_agent' as gap,
    'unknown' as verdict
from internal.actions as call
-- Joined on a few values, so that DuckDB can skip the files that have none of them.
join (select key from known union select '?') as suspect on leaf_key = suspect.key
left join known on internal.name_key(coalesce(sign_of, tool)) = known.key
left join callers on call.agent = callers.agent
where (sign is not null or known.agent <> call.agent)
    and not coalesce(sign = 'handoff' and (select ignores_handoffs from internal.policy), false)
