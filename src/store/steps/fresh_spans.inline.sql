-- One row per waiting revision that no other outranks.
-- inputs: hot_spans, losers
select * exclude (place)
from hot_spans
anti join losers using (place)
