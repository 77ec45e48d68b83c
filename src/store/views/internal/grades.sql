-- One row per score that says how a run ended.
-- inputs: internal.stored_scores
create view internal.grades as
select trace_id, run_key, {'created_at': created_at, 'key': score_key, 'outcome': label, 'addressee': span_id} as grade
from internal.stored_scores
where name = 'outcome' and label is not null
