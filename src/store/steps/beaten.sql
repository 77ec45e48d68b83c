-- One row per compacted revision that a waiting one replaces.
-- inputs: losers
select row_id
from losers
where not is_hot
