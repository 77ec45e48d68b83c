-- One row per call whose outcome is decided by a span that is a part of it.
select parent_key as span_key, max(parent_outcome) as outcome, max(error_message) as error_message
from changed
where parent_outcome is not null and not is_retracted
group by all
