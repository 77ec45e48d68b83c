-- One row per span of which its children tell something: how it ended, or what it is.
-- inputs: changed
select
    parent_key as span_key,
    max(parent_outcome) as outcome,
    max(if(parent_outcome is null, null, error_message)) as error_message,
    min(parent_role) as role
from changed
where coalesce(parent_outcome, parent_role) is not null and not is_retracted
group by all
