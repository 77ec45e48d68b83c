-- The actors, with the outcome that was declared for a run on the call that answers for it.
create view internal.graded_actors as
select
    actor.* replace (coalesce(declared_outcome, outcome) as outcome),
    outcome as traced_outcome
from internal.actors as actor
left join internal.declared_outcomes using (answers_for)
