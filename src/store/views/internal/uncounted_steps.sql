-- The steps of traces whose sequences, added to the stored counts, make them current.
create view internal.uncounted_steps as
from internal.current_rows('internal.cold_late_steps', $${{fresh_steps}}$$)
