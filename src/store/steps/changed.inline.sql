-- One row per span of each trace that has a revision waiting.
-- inputs: losers, revisions
select *
from revisions
anti join losers using (place)
