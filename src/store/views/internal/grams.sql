-- One row per n-gram: those that compaction stored, those of lanes that may cross traces, and those of run records.
-- inputs: internal.actors, internal.grams_of, internal.record_steps, internal.steps_of, internal.stored_grams
-- inputs: internal.transcribed_sessions
create view internal.grams as
with late_calls as (select *, null::varchar as tool from internal.actors where is_counted_late),
late_steps as (
    select * from internal.steps_of('late_calls')
    union all
    select * from internal.record_steps
)
select gram.*
from internal.stored_grams as gram
left join internal.transcribed_sessions using (echo_of)
where is_transcribed is null
union all by name
select * from internal.grams_of('late_steps')
