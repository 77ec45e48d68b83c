-- One row per compacted trace that has a revision waiting. Its derived rows are replaced as a whole,
-- and its epochs say where its spans lie.
select trace_id, version, epoch, span_epochs
from internal.cold_traces
semi join hot using (trace_id)
anti join internal.dead on version = dead.id
