-- One row per agent call or agentless trace.
create view internal.stored_agents as
from internal.current_rows('internal.cold_agents', $${{fresh_agents}}$$)
