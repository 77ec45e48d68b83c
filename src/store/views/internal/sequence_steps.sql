-- One row per step of every lane, in traces and in run records.
-- inputs: internal.calls, internal.record_steps, internal.steps_of
create view internal.sequence_steps as
with steps as (
    select * from internal.steps_of('internal.calls')
    union all
    select * from internal.record_steps
)
select *, row_number() over (partition by level, lane order by turn) as position
from steps
