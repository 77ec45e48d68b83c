-- One row per changed span: what it is, and what stands above it.
-- inputs: ancestry, nodes
select
    span.* exclude (span_key, parent_key, encloses),
    reach is not null as is_looped,
    coalesce(above.is_cut, span.parent_key is not null) as is_cut,
    if(is_looped, null, coalesce(above.spans, 0) + 1) as span_depth,
    if(is_looped, null, coalesce(above.frames, 0)) as frames_above,
    coalesce(above.fences, 0) as fences_above,
    nullif(above.nearest_frame, row_id) as nearest_frame,
    if(is_looped, null, above.top_frame) as top_frame,
    nullif(above.nearest_tool, row_id) as nearest_tool,
    coalesce(above.is_in_tool, false) as is_in_tool,
    nullif(above.nearest_call, row_id) as nearest_call,
    if(is_looped, null, above.nearest_tokens) as nearest_tokens,
    if(is_looped, null, above.nearest_cost) as nearest_cost
from nodes as span
left join ancestry as above on span.parent_key = above.span_key
