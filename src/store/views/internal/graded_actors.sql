-- The actors, with the outcome that was declared for a run on the call that answers for it. A grade beats a record.
-- inputs: internal.actors, internal.grades, internal.last_word, internal.records
create view internal.graded_actors as
with declarations as (
    select trace_id, true as is_grade, unnest(grade) from internal.grades
    union all
    select trace_id, false, created_at, run_key, outcome, agent from internal.records
),
by_trace as (
    select
        hash(trace_id) as answers_for,
        list(
            {'addressee': addressee, 'outcome': if(outcome in ('partial', 'error'), 'failure', outcome)}
            order by is_grade, created_at, key
        ) as declared
    from declarations
    where trace_id is not null
    group by trace_id
)
select
    actor.* replace (
        coalesce(
            if(declared is null, null, internal.last_word(declared, {'is_later': is_later_run, 'names': addressed_as}).outcome),
            outcome
        ) as outcome
    ),
    outcome as traced_outcome
from internal.actors as actor
left join by_trace using (answers_for)
