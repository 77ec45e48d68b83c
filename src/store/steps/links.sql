-- One row per frame: the frame that it follows from, and how.
--   same     another span of that call: a twin, or the agent's next turn
--   nested   started by it
--   handoff  given control by it
--   routed   given control by an agent that the trace does not name
--   stray    started in its run by an agent that the trace does not name
-- inputs: frames, graph_tools, handoffs, internal.name_key, strays, team_spans
with received as (
    select receiver as row_id, arg_max(sender, turn) as sender from handoffs where receiver is not null group by receiver
),
senders as (select distinct sender as row_id from handoffs),
-- Where no handoff leads to it, an agent may still say who handed over.
named as (
    select frame.row_id, arg_max(sender.row_id, sender.turn) as sender
    from (select row_id, scope, turn, internal.name_key(handed_by) as name from frames where handed_by is not null) as frame
    join frames as sender using (scope, name)
    where sender.turn < frame.turn and not sender.is_wrapper and frame.row_id not in (select row_id from received)
    group by frame.row_id
),
siblings as (
    select
        frame.*,
        lag(frame.row_id) over namesakes as last_row,
        lag(frame.turn) over namesakes as last_turn,
        lag(frame.middle_ns) over namesakes > frame.start_ns as is_beside_last,
        -- One command may start an agent several times side by side.
        if(is_beside_last, last_value(received.sender ignore nulls) over namesakes, null) as shared_sender,
        coalesce(received.sender, named.sender) as sender,
        max(if(senders.row_id is null, null, frame.turn)) over (
            partition by frame.scope, frame.name order by frame.turn rows between unbounded preceding and 1 preceding
        ) as last_sending_turn,
        received.row_id is not null as was_sent_for,
        coalesce(min(frame.middle_ns) over earlier <= frame.start_ns, false) as follows_another,
        frame.name in (first(frame.name) over earlier, last(frame.name) over earlier) as is_first_or_last_again
    from frames as frame
    left join received on frame.row_id = received.row_id
    left join named on frame.row_id = named.row_id
    left join senders on frame.row_id = senders.row_id
    window
        namesakes as (partition by frame.scope, frame.parent_key, frame.name order by frame.turn),
        earlier as (
            partition by frame.scope, frame.nearest_frame order by frame.turn
            rows between unbounded preceding and 1 preceding
        )
),
judged as (
    select
        frame.*,
        follows_another and (frame.shape = 'node' or frame.shape_above = 'graph') as is_routed,
        last_row is not null and not frame.is_wrapper and not is_beside_last
            and (last_sending_turn >= last_turn or (is_routed and is_first_or_last_again)) as resumes,
        case
            when frame.is_twin then ('same', frame.nearest_frame)
            when coalesce(frame.sender, shared_sender) is not null then ('handoff', coalesce(frame.sender, shared_sender))
            when resumes then ('same', last_row)
            when was_sent_for or is_routed then ('routed', frame.nearest_frame)
            when frame.handed_by is not null and frame.nearest_tool is null then ('routed', frame.nearest_frame)
            when strays.host is not null then ('stray', strays.host)
            when frame.is_in_tool and tool.handoff_to is not null then ('handoff', coalesce(asked_by, frame.nearest_frame))
            when graph_tools.row_id is not null and asked_by is null then ('stray', frame.nearest_frame)
            else ('nested', coalesce(asked_by, frame.nearest_frame))
        end::struct(via varchar, source ubigint) as link
    from siblings as frame
    left join team_spans as tool on frame.nearest_tool = tool.row_id
    left join graph_tools on if(frame.is_in_tool, frame.nearest_tool, null) = graph_tools.row_id
    left join strays on frame.row_id = strays.row_id
)
select row_id, name, is_wrapper, is_in_tool, link.via, coalesce(link.source, 0) as source
from judged
