-- The derived rows of a kind: as compaction stored them, or by the query `fresh` for a trace that has changed since.
-- Planning the second form costs more than most queries do, so a client that knows it is not needed may say so.
-- Without `materialized`, DuckDB 1.5.1 fails on more correlated subqueries that have a limit.
create macro internal.current_rows(cold, fresh) as table
from query(if(
    getvariable('spanloop_has_no_backlog'),
    'select * exclude (epoch) from ' || cold || ' anti join internal.dead on version = dead.id',
    'with hot_spans as not materialized (from internal.waiting_spans)
    select * exclude (epoch)
    from ' || cold || $$
    anti join (
        with replaced as materialized {{reopened}}
        select id from internal.dead union all select version from replaced
    ) as gone on version = gone.id
    union all
    select * from $$ || fresh
))
