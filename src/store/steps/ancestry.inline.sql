-- One row per changed span that has a child: what stands above that child. Most spans have none, and need no walk.
-- Each round joins a span to the farthest ancestor that it knows, which doubles its reach: a chain 10,000 deep takes
-- 14 rounds. A span that has not reached the top after 22 rounds is in, or below, a cycle.
-- inputs: nodes
with recursive parents as materialized (
    select * from nodes where span_key in (select distinct parent_key from nodes)
),
walk as (
    select
        0 as round,
        span.trace_key,
        span.span_key,
        parent.span_key as reach,
        parent.span_key is null as has_just_arrived,
        parent.span_key is null and span.parent_key is not null as is_cut,
        1::bigint as spans,
        span.encloses::bigint as frames,
        (span.encloses or span.is_tool)::bigint as fences,
        if(span.encloses, span.row_id, null) as nearest_frame,
        if(span.encloses, span.row_id, null) as top_frame,
        if(span.is_tool, span.row_id, null) as nearest_tool,
        if(span.encloses or span.is_tool, span.is_tool, null) as is_in_tool,
        if(span.encloses or span.is_tool or span.is_llm, span.row_id, null) as nearest_call,
        if(span.has_tokens, span.row_id, null) as nearest_tokens,
        if(span.has_cost, span.row_id, null) as nearest_cost
    from parents as span
    left join parents as parent on span.parent_key = parent.span_key

    union all

    select
        near.round + 1,
        near.trace_key,
        near.span_key,
        far.reach,
        near.reach is not null and far.reach is null,
        coalesce(far.is_cut, near.is_cut),
        near.spans + coalesce(far.spans, 0),
        near.frames + coalesce(far.frames, 0),
        near.fences + coalesce(far.fences, 0),
        coalesce(near.nearest_frame, far.nearest_frame),
        coalesce(far.top_frame, near.top_frame),
        coalesce(near.nearest_tool, far.nearest_tool),
        coalesce(near.is_in_tool, far.is_in_tool),
        coalesce(near.nearest_call, far.nearest_call),
        coalesce(near.nearest_tokens, far.nearest_tokens),
        coalesce(near.nearest_cost, far.nearest_cost)
    from walk as near
    left join walk as far on near.reach = far.span_key
    where near.round < 22 and near.trace_key in (select trace_key from walk where reach is not null)
)
select * exclude (round, trace_key, has_just_arrived)
from walk
where has_just_arrived or (round = 22 and reach is not null)
