-- One row per span of each trace that has a revision waiting.
select *
from revisions
anti join losers using (place)
