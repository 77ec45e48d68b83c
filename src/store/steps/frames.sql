-- One row per frame of those traces. A wrapper is no agent: a workflow, or a node of a graph that only holds others.
-- inputs: team_spans
with busy as (select distinct frame from team_spans where not is_frame and frame is not null),
all_frames as (
    select
        frame.*,
        above.shape as shape_above,
        above.name as name_above,
        above.row_id is null or (above.role <> 'agent' and above.nearest_frame is null) as is_at_top,
        -- A client's span that does nothing but wait for this one.
        above.kind = 3 and frame.kind <> 3 and busy.frame is null as is_remote,
        coalesce(
            frame.role = 'agent' and above.role = 'agent' and not frame.is_in_tool and if(
                frame.name is null,
                above.shape = 'node' or is_remote,
                (above.name is null and is_remote)
                    or (frame.name = above.name and (frame.shape in ('twin', 'node') or above.shape in ('twin', 'node')))
            ),
            false
        ) as is_twin
    from team_spans as frame
    left join team_spans as above on frame.nearest_frame = above.row_id
    left join busy on above.row_id = busy.frame
    where frame.is_frame
),
holding_names as (
    select scope, name_above as name
    from all_frames
    where shape_above = 'node' and not is_in_tool and not is_twin and (role = 'agent' or shape = 'graph')
    except
    select scope, name from all_frames where row_id in (select frame from busy)
)
select
    all_frames.* replace (
        is_twin and holding_above.name is null as is_twin,
        if(is_twin and holding_above.name is null, coalesce(name_above, all_frames.name), all_frames.name) as name
    ),
    role <> 'agent' or (shape is not distinct from 'node' and holding.name is not null) as is_wrapper
from all_frames
left join holding_names as holding on all_frames.scope = holding.scope and all_frames.name = holding.name
left join holding_names as holding_above on all_frames.scope = holding_above.scope and name_above = holding_above.name
