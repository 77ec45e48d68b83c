-- One row per span that tells of the tool call right above it, as an MCP client's and an MCP server's do.
-- inputs: counting, marked
with tools as (
    select row_id, label, shape, outcome, error_message, if(is_in_tool, nearest_tool, null) as above
    from marked
    join counting using (row_id)
    where role = 'tool' and marked.trace_key in (select trace_key from marked where role = 'tool' and shape = 'twin')
)
select twin.row_id, twin.above, twin.outcome, twin.error_message
from tools as twin
join tools as call on twin.above = call.row_id
where 'twin' in (twin.shape, call.shape) and ends_with(call.label, twin.label)
