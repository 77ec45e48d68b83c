-- One row per changed span, with nothing but the numbers that the steps on its relatives need.
select
    row_id,
    trace_key,
    span_key,
    parent_key,
    role = 'agent' as is_agent,
    role = 'tool' as is_tool,
    role = 'llm' as is_llm,
    coalesce(input_tokens, output_tokens) is not null as has_tokens,
    cost_usd is not null as has_cost
from changed
where not is_retracted
