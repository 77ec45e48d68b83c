-- One row per run, and one per nested agent call.
create view internal.runs_and_calls as
from internal.work_of('internal.actors')
