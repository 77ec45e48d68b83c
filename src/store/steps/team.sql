-- One row per frame: the agent call that it belongs to, that call's place among the agents, and its run.
-- The walk goes down the links. It carries the calls that have passed control along so far, because a handoff to
-- one of those only resumes it.
-- inputs: links
with recursive walk as (
    select
        0::ubigint as row_id, true as is_wrapper, 'nested' as via, null::bigint as resumed, false as is_call,
        []::ubigint[] as calls, []::varchar[] as names, null::ubigint as parent, 0::bigint as depth,
        true as is_on_top, null::ubigint as root

    union all

    select
        link.row_id,
        link.is_wrapper,
        -- What reached a wrapper reaches the agent in it.
        if(link.via = 'nested' and before.is_wrapper and not link.is_in_tool, before.via, link.via) as way,
        case
            when link.is_wrapper then len(before.calls)
            when way = 'same' then len(before.calls)
            when way = 'handoff' and link.name is not null then list_position(before.names, link.name)
        end as kept,
        kept is null,
        case
            when kept is not null then before.calls[:kept]
            when way = 'handoff' then list_append(before.calls, link.row_id)
            else [link.row_id]
        end,
        case
            when kept is not null then before.names[:kept]
            when way = 'handoff' then list_append(before.names, link.name)
            else [link.name]
        end,
        if(way in ('nested', 'handoff'), before.calls[-1], null),
        case
            when kept is not null then before.depth - len(before.calls) + kept
            when way in ('nested', 'handoff') then before.depth + 1
            else 1
        end,
        case way when 'nested' then len(before.calls) = 0 when 'stray' then false else before.is_on_top end,
        coalesce(before.root, link.row_id)
    from links as link
    join walk as before on link.source = before.row_id
),
-- A workflow is the run, unless one call at its top did all the work.
run_owners as (
    select root, if(count(*) = 1, any_value(row_id), root) as run_owner
    from walk
    where is_call and is_on_top and parent is null
    group by root
)
select
    row_id, is_call, not is_wrapper as is_turn, via, parent, depth, is_on_top, root, run_owner,
    calls[-1] as call,
    calls[1] as first_holder
from walk
left join run_owners using (root)
where row_id <> 0
