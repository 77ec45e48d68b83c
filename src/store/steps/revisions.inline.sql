-- One row per revision, old or new, of the traces that have one waiting.
-- inputs: hot, known
select *, epoch is null as is_hot
from (select * from known union all select * from hot)
