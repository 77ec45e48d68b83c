-- One row per attempt at a task: a run record, else a coding session, a top agent call or a trace.
-- inputs: internal.runs_and_calls
create view runs as
select * exclude (is_nested, is_relayed)
from internal.runs_and_calls
where not is_nested
