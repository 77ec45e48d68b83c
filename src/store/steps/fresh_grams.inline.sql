-- One row per n-gram of the changed traces, but for those whose lane may cross traces. Counting distinct origins is slow,
-- so an n-gram keeps its origin only where the trace has the same one again.
-- inputs: fresh_agents, fresh_calls, internal.grams_of, internal.steps_of
with calls as (select * from fresh_agents where not is_counted_late union all by name select * from fresh_calls),
own_steps as (select * from internal.steps_of('calls'))
select * replace (if(count(*) over (partition by origin, hash(level, steps)) > 1, origin, null) as origin)
from internal.grams_of('own_steps')
