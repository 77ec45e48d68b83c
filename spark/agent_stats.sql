-- One row per agent: success rate and exact percentiles.
with totals as (
    select
        agent,
        count(*) as calls,
        count_if(outcome = 'success') as successes,
        count_if(outcome = 'failure') as failures,
        count_if(outcome = 'cancelled') as cancelled,
        percentile(duration_ms, 0.5) as p50_ms,
        percentile(duration_ms, 0.95) as p95_ms,
        avg(cast(validation_status = 'passed' as int)) as validation_rate
    from agent_calls
    group by agent
)
select *, calls - successes - failures - cancelled as `unknown`, try_divide(successes, successes + failures) as success_rate
from totals
