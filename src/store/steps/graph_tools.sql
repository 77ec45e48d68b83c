-- One row per tool call that a graph ran in a step of its own, with the agent that asked for it: the one before that step.
-- inputs: frames, team_spans
with timeline as (
    select row_id, null::ubigint as caller, frame as graph, turn
    from team_spans
    where role = 'tool' and frame in (select row_id from frames where shape = 'graph')
    union all
    select null, row_id, nearest_frame, turn from frames where not is_wrapper and not is_in_tool and shape_above = 'graph'
)
select row_id, last_value(caller ignore nulls) over (partition by graph order by turn rows unbounded preceding) as asked_by
from timeline
qualify row_id is not null
