-- One row per handoff whose receiver does not run inside it. The receiver is the next frame of that name.
-- inputs: frames, team_spans
with sent as (
    select
        call.row_id,
        call.handoff_to,
        sender.scope,
        if(sender.is_wrapper, null, sender.row_id) as sender,
        greatest(call.turn, sender.turn) as turn
    from team_spans as call
    join frames as sender on call.frame = sender.row_id
    where call.handoff_to is not null and call.outcome <> 'failure'
        and call.row_id not in (select nearest_tool from frames where nearest_tool is not null)
),
-- A handoff that names nobody goes to whichever agent is next.
-- This is no ASOF join, which DuckDB cannot run inside a recursive query or a user's correlated subquery.
timeline as (
    select * from sent
    union all by name
    select row_id as receiver, scope, turn, unnest([name, '']) as handoff_to from frames where role = 'agent' and not is_twin
)
select
    row_id,
    sender,
    last_value(receiver ignore nulls) over (
        partition by scope, handoff_to order by turn desc, receiver nulls first rows unbounded preceding
    ) as receiver,
    turn
from timeline
qualify row_id is not null
