-- One row per compacted trace that has a revision waiting. Its derived rows are replaced as a whole,
-- and its epochs say where its spans lie.
-- inputs: hot, internal.cold_traces, internal.dead
select trace_id, version, list_append(span_epochs, epoch) as span_epochs
from internal.cold_traces
semi join hot using (trace_id)
anti join internal.dead on version = dead.id
