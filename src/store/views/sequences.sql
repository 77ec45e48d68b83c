-- One row per sequence of 2 to 6 consecutive agent calls or tool calls.
create view sequences as
with steps as (
    select step.*
    from internal.uncounted_steps as step
    left join internal.transcribed_sessions using (echo_of)
    where is_transcribed is null
    union all
    select * from internal.record_steps
),
every_gram as (
    select gram.*
    from internal.cold_grams as gram
    left join internal.transcribed_sessions using (echo_of)
    where is_transcribed is null
    union all
    select * from internal.grams_of('steps')
)
select * from internal.summed_grams('every_gram')
