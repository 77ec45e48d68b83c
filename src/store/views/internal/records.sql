-- One row per run record, however often it was sent.
-- inputs: internal.stored_runs
create view internal.records as
select * from internal.stored_runs
