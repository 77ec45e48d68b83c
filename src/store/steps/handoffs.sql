-- One row per handoff whose receiver does not run inside it. The receiver is the next frame of that name. Where several
-- agents hand over at once, the latest of them share out the frames that follow, and any others have no receiver.
-- inputs: frames, graph_tools, team_spans
with sent as (
    select
        call.row_id,
        call.handoff_to,
        sender.scope,
        if(sender.is_wrapper, null, sender.row_id) as sender,
        if(sender.is_wrapper, null, sender.name) as sender_name,
        greatest(call.turn, sender.turn) as turn
    from team_spans as call
    left join graph_tools on call.row_id = graph_tools.row_id
    join frames as sender on coalesce(asked_by, call.frame) = sender.row_id
    where call.handoff_to is not null and call.row_id not in (select nearest_tool from frames where nearest_tool is not null)
),
-- A handoff that names nobody goes to whichever agent is next.
receivers as materialized (
    select *, row_number() over (partition by scope, handoff_to order by turn) as place
    from (select row_id as receiver, scope, turn, unnest([name, '']) as handoff_to from frames where role = 'agent' and not is_twin)
),
-- This is no ASOF join, which DuckDB cannot run inside a recursive query or a user's correlated subquery.
timeline as (
    select
        *,
        min(place) over (partition by scope, handoff_to order by turn desc, receiver nulls first rows unbounded preceding) as next_place,
        max(place) over (partition by scope, handoff_to) as last_place
    from (select * from sent union all by name select * from receivers)
    qualify row_id is not null
),
waves as (
    select
        scope, handoff_to, next_place,
        list(sender_name order by turn) as senders,
        coalesce(lead(next_place) over (partition by scope, handoff_to order by next_place), max(last_place) + 1) - next_place as frames
    from timeline
    where next_place is not null
    group by scope, handoff_to, next_place
),
shared as (
    select
        row_id, sender, turn, scope, handoff_to, next_place,
        list_unique(senders[:list_position(senders, sender_name)]) - 1 - greatest(list_unique(senders) - frames, 0) as share,
        if(sender_name is null, next_place, if(share < 0, null, next_place + share)) as place
    from timeline
    left join waves using (scope, handoff_to, next_place)
)
select row_id, sender, receiver, shared.turn
from shared
left join receivers using (scope, handoff_to, place)
