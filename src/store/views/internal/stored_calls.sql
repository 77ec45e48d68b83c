-- One row per tool or model call.
create view internal.stored_calls as
from internal.current_rows('internal.cold_calls', $${{fresh_calls}}$$)
