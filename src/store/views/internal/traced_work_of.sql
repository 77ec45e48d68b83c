-- One row per run or nested agent call in a table of actors, in the shape of a run.
create macro internal.traced_work_of(chosen_actors) as table
with stated as (
    select
        *,
        from_json(run, '{
            "id": "varchar", "task_id": "varchar", "outcome": "varchar", "outcome_basis": "varchar", "tags": ["varchar"],
            "files_touched": ["varchar"], "tests_passed": "boolean", "lint_passed": "boolean", "metadata": "json"
        }') as said
    from query_table(chosen_actors)
)
select
    trace_id || '/' || span_id as run_key,
    coalesce(said.id, run_key) as id,
    task,
    said.task_id,
    task_type,
    coalesce(said.outcome, if(run_outcome = 'refused', 'unknown', run_outcome)) as outcome,
    coalesce(said.outcome_basis, 'status') as outcome_basis,
    start_time as timestamp,
    run_duration_ms / 1000 as duration_seconds,
    agent,
    model,
    coalesce(said.tags, []) as tags,
    coalesce(tools_used, []) as tools_used,
    coalesce(tool_errors, []) as tool_errors,
    list_sort(list_distinct(coalesce(said.files_touched, []) || coalesce(files_touched, []))) as files_touched,
    said.tests_passed,
    said.lint_passed,
    run_error as error_message,
    run_cost_usd as cost_usd,
    coalesce(said.metadata, '{}'::json) as metadata,
    trace_id,
    span_id,
    session_id,
    service,
    source,
    '{}'::json as extra,
    coalesce(end_time, start_time) as created_at,
    not is_run as is_nested,
    is_relayed,
    echo_of
from stated
