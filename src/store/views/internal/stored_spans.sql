-- One row per span, retracted ones too: the best revision, compacted or not.
-- The hot files are listed once, so that a write during the query cannot be seen by only a part of it.
create view internal.stored_spans as
from query(if(getvariable('spanloop_has_no_backlog'), $$
    select * exclude (epoch) from internal.cold_spans anti join internal.dead on row_id = dead.id
$$, $$
    with hot_spans as not materialized (from internal.waiting_spans)
    select * exclude (epoch)
    from internal.cold_spans
    anti join (select id from internal.dead union all select row_id from {{beaten}}) as gone on row_id = gone.id
    union all by name
    select * exclude (place)
    from hot_spans
    anti join {{losers}} using (place)
$$))
