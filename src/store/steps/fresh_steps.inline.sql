-- One row per step of the changed traces, and one of negative weight per step that their stored counts rest on.
-- Those get lanes of their own, so that no sequence joins an old step to a new one.
with calls_before as (
    select *
    from (select * from internal.cold_agents union all by name select * from internal.cold_calls)
    semi join reopened using (epoch)
    semi join reopened using (version)
),
calls_now as (select * from fresh_agents union all by name select * from fresh_calls)
select * from internal.steps_of('calls_now')
union all
select * replace (-1 as weight, ~lane as lane) from internal.steps_of('calls_before') where not is_counted_late
