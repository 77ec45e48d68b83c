-- One row per changed span, with nothing but the numbers that the steps on its relatives need.
-- A frame is a span that other calls belong to: an agent's, or a workflow's.
-- inputs: marked
select
    row_id,
    trace_key,
    span_key,
    parent_key,
    role = 'agent' or coalesce(shape in ('steps', 'graph'), false) as is_frame,
    is_frame and shape is distinct from 'witness' as encloses,
    role = 'tool' as is_tool,
    role = 'llm' as is_llm,
    coalesce(input_tokens, output_tokens) is not null as has_tokens,
    cost_usd is not null as has_cost
from marked
