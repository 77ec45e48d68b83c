-- One row per sequence in a table of n-grams.
create macro internal.sequences_of(chosen_grams) as table
with totals as (
    select
        level,
        steps,
        count(*) as occurrences,
        count(*) - count(origin) + count(distinct origin) as traces,
        count(if(is_success, 1, null)) as successes,
        count(if(not is_success, 1, null)) as failures
    from query_table(chosen_grams)
    group by all
)
select
    level, from_json(steps, '["varchar"]') as steps, occurrences, traces,
    successes / nullif(successes + failures, 0) as success_rate, successes, failures
from totals
