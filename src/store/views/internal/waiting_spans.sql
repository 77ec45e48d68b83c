-- The hot spans to derive from. A client that asks about one trace may name it, which saves the work on all others.
create view internal.waiting_spans as
select *
from internal.hot_spans
where getvariable('spanloop_only_trace') is null or trace_id = getvariable('spanloop_only_trace')
