-- One row per trace that a run record gives an outcome. A user's last word wins, else the last record does.
create view internal.declared_outcomes as
select
    hash(trace_id) as answers_for,
    arg_max(if(outcome in ('partial', 'error'), 'failure', outcome), (source = 'user', created_at, run_key)) as declared_outcome
from internal.records
where trace_id is not null
group by trace_id
