-- One row per compacted step that the stored sequence counts leave out, since its lane may cross traces.
-- It has an epoch only because current_rows expects one.
create view internal.cold_late_steps as
with late_calls as (select *, null::varchar as tool from internal.cold_agents where is_counted_late)
select *, null::integer as epoch from internal.steps_of('late_calls')
