-- One row per span that tells of the tool call above it, as an MCP client's and an MCP server's do.
-- inputs: counting, marked
with tools as (
    select row_id, label, shape, end_ns, outcome, error_message, if(is_in_tool, nearest_tool, null) as above
    from marked
    join counting using (row_id)
    where role = 'tool' and marked.trace_key in (select trace_key from marked where role = 'tool' and shape = 'twin')
),
twins as materialized (
    select twin.*
    from tools as twin
    join tools as call on twin.above = call.row_id
    -- A framework may put the server's name before the tool's.
    where 'twin' in (twin.shape, call.shape)
        and (twin.label = 'tools/call' or regexp_matches(call.label, '(^|[^\pL\pN])' || regexp_escape(twin.label) || '$'))
)
select twin.* replace (coalesce(client.above, twin.above) as above), coalesce(client.end_ns, twin.end_ns) as attempt
from twins as twin
left join twins as client on twin.above = client.row_id
