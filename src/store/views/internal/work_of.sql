-- One row per run, and one per nested agent call, of the run records and a table of actors.
-- A run is a run record, else a coding session, a top agent call or a trace. A record that names a trace takes the
-- place of that trace's run, and fills its own gaps from it.
create macro internal.work_of(chosen_actors) as table
with traced as materialized (from internal.traced_work_of(chosen_actors)),
-- Claude Code exports one trace per prompt, and the run is the session.
sessions as (
    select
        unnest(arg_min(traced, (timestamp, run_key))),
        epoch(max(created_at) - min(timestamp)) as whole_seconds,
        arg_max(outcome, (timestamp, run_key)) as last_outcome,
        flatten(list(tools_used order by timestamp, run_key)) as all_tools,
        list_transform(flatten(list(tool_errors order by timestamp, run_key)), lambda fault: struct_update(fault, step := null::bigint)) as all_errors,
        list_sort(list_distinct(flatten(list(files_touched)))) as all_files
    from traced
    where echo_of is not null and not is_nested
    group by echo_of
),
seen as (
    select * from traced where echo_of is null or is_nested
    union all
    select * exclude (whole_seconds, last_outcome, all_tools, all_errors, all_files) replace (
        echo_of as id, whole_seconds as duration_seconds, last_outcome as outcome,
        all_tools as tools_used, all_errors as tool_errors, all_files as files_touched
    )
    from sessions
),
-- The last word of a user on a trace stands in for every other record of it.
overruled as (
    select run_key
    from internal.records
    where trace_id is not null
    qualify bool_or(source = 'user') over (partition by trace_id)
        and row_number() over (partition by trace_id order by source = 'user' desc, created_at desc, run_key) > 1
),
reported as materialized (select * from internal.records anti join overruled using (run_key)),
attempts as (
    select run_key, row_number() over (partition by id order by coalesce(timestamp, created_at), created_at, run_key) as attempt
    from reported
    join (select id from reported group by id having count(*) > 1) using (id)
),
reported_traces as (select distinct trace_id from reported where trace_id is not null),
claimed as (
    select *
    from seen
    join reported_traces using (trace_id)
    where not is_nested
    qualify row_number() over (partition by trace_id order by timestamp, run_key) = 1
)
select
    record.run_key,
    record.id,
    coalesce(attempts.attempt, 1) as attempt,
    coalesce(record.task, trace.task) as task,
    record.outcome,
    'declared' as outcome_basis,
    coalesce(record.timestamp, trace.timestamp) as timestamp,
    coalesce(record.duration_seconds, trace.duration_seconds) as duration_seconds,
    coalesce(record.agent, trace.agent) as agent,
    coalesce(record.model, trace.model) as model,
    coalesce(nullif(record.tags, []), trace.tags, []) as tags,
    coalesce(nullif(record.tools_used, []), trace.tools_used, []) as tools_used,
    coalesce(nullif(record.files_touched, []), trace.files_touched, []) as files_touched,
    coalesce(record.tests_passed, trace.tests_passed) as tests_passed,
    coalesce(record.lint_passed, trace.lint_passed) as lint_passed,
    coalesce(record.error_message, trace.error_message) as error_message,
    coalesce(record.cost_usd, trace.cost_usd) as cost_usd,
    coalesce(nullif(record.metadata::varchar, '{}'), trace.metadata::varchar, '{}')::json as metadata,
    record.trace_id,
    coalesce(record.session_id, trace.session_id) as session_id,
    record.source,
    record.created_at,
    coalesce(record.task_id, trace.task_id) as task_id,
    coalesce(record.task_type, trace.task_type) as task_type,
    if(len(record.tool_errors) > 0, record.tool_errors, coalesce(trace.tool_errors, [])) as tool_errors,
    trace.span_id,
    trace.service,
    record.extra,
    false as is_nested,
    coalesce(trace.is_relayed, false) as is_relayed
from reported as record
left join attempts on record.run_key = attempts.run_key
left join claimed as trace on record.trace_id = trace.trace_id

union all by name

select seen.* exclude (echo_of), 1::bigint as attempt
from seen
left join reported_traces on seen.trace_id = reported_traces.trace_id
where is_nested or reported_traces.trace_id is null
