-- One row per frame that has no agent above it and yet starts in the middle of a run, with a frame of that run.
-- inputs: frames, team_spans
with tops as (select * from frames where is_at_top),
-- Some tracers put an agent that runs as a tool beside its caller.
during_tools as (
    select stray.row_id, arg_max({host: host.row_id, tool: tool.row_id}, tool.turn) as place
    from tops as stray
    join (select * from team_spans where role = 'tool' and handoff_to is null) as tool
        on stray.scope = tool.scope and stray.turn > tool.turn and stray.middle_ns < tool.end_ns
    join tops as host on tool.frame = host.row_id and host.turn < stray.turn
    where stray.role = 'agent' and host.role = 'agent' and stray.nearest_frame is not distinct from host.nearest_frame
    group by stray.row_id
),
overlapping as (
    select *, arg_max({row_id: row_id, name: name, role: role, start_ns: start_ns, end_ns: end_ns}, (end_ns, turn)) over earlier as host
    from tops
    where nearest_frame is null and end_ns is not null
    window earlier as (partition by trace_key order by turn rows between unbounded preceding and 1 preceding)
    qualify middle_ns < max(end_ns) over earlier
),
-- Code may run agents side by side. Then they start together, or one runs while the other waits for its model.
side_by_side as (
    select stray.row_id
    from overlapping as stray
    join (select frame, start_ns, end_ns from team_spans where role = 'llm') as call on stray.host.row_id = call.frame
    where stray.start_ns between call.start_ns and call.end_ns - 1 or stray.middle_ns between call.start_ns and call.end_ns
),
orphans as (
    select row_id, host.row_id as host
    from overlapping
    where is_cut or (
        role = 'agent' and host.role = 'agent' and name is distinct from host.name and end_ns <= host.end_ns
        and start_ns - host.start_ns > (host.end_ns - host.start_ns) // 100 and row_id not in (select row_id from side_by_side)
    )
)
select row_id, place.host, place.tool from during_tools
union all
select row_id, host, null from orphans where row_id not in (select row_id from during_tools)
