-- One row per run of a trace that has several. A run answers to its span id, and the first of an agent's runs to that
-- agent's name. The trace's first run answers to all else, so it is listed with the names of the others.
-- inputs: actors
with runs as (
    select
        row_id, trace_key, answering_call,
        row_number() over (partition by trace_key order by start_ns, span_id) = 1 as is_first,
        coalesce(label, stated_agent) as agent,
        [span_id, if(row_number() over (partition by trace_key, agent order by start_ns, span_id) = 1, agent, null)] as names
    from actors
    where is_run and trace_key in (select trace_key from actors where is_run group by trace_key having count(*) > 1)
),
later as (select trace_key, flatten(list(names order by names)) as names from runs where not is_first group by trace_key)
select
    unnest(list_distinct([row_id, answering_call])) as row_id,
    not is_first as is_later_run,
    if(is_first, later.names, runs.names) as addressed_as
from runs
join later using (trace_key)
