-- One row per agent in a table of calls.
create macro internal.agent_stats_of(chosen_calls) as table
with totals as (
    select
        agent,
        count(*) as calls,
        count(*) filter (outcome = 'success') as successes,
        count(*) filter (outcome = 'failure') as failures,
        count(*) filter (outcome = 'cancelled') as cancelled,
        quantile_cont(duration_ms, [0.5, 0.95]) as percentiles,
        avg((validation_status = 'passed')::int) as validation_rate
    from query_table(chosen_calls)
    where role = 'agent'
    group by agent
)
select
    agent,
    calls,
    successes,
    failures,
    calls - successes - failures - cancelled as unknown,
    successes / nullif(successes + failures, 0) as success_rate,
    percentiles[1] as p50_ms,
    percentiles[2] as p95_ms,
    validation_rate,
    cancelled
from totals
