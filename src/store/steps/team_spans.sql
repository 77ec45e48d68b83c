-- One row per frame, tool call or model call of the traces in which nesting alone does not say who started whom:
-- those with a workflow, a handoff, a call that may have several spans, or several agents at the top.
-- inputs: counting, internal.name_key, marked
with tangled as (
    select trace_key
    from marked
    where coalesce(handoff_to, handed_by) is not null or (shape <> 'setup' and role in ('agent', 'other'))
    union
    select trace_key from counting where is_frame and nearest_frame is null group by trace_key having count(*) > 1
)
select
    span.row_id, span.trace_key, parent_key, role, shape, kind, outcome, handed_by,
    is_frame, frame, nearest_frame, nearest_tool, is_in_tool, is_cut,
    internal.name_key(label) as name,
    internal.name_key(handoff_to) as handoff_to,
    start_ns,
    end_ns,
    -- Clocks are coarse, so it is by its middle that a span lies within another.
    start_ns + (end_ns - start_ns) // 2 as middle_ns,
    -- Control passes among the agents of one tool call, or among those outside any.
    hash(span.trace_key, nearest_tool) as scope,
    row_number() over (partition by span.trace_key order by start_ns, is_frame, span_depth, end_ns, span_id) as turn
from marked as span
join counting using (row_id)
where span.trace_key in (select trace_key from tangled) and (is_frame or role <> 'other') and not is_looped
