-- One row per trace.
create view internal.stored_traces as
from internal.current_rows('internal.cold_traces', $${{fresh_traces}}$$)
