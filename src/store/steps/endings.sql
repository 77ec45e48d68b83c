-- One row per agent call that threw nothing and yet did not succeed: its last step was cancelled, or failed and the
-- model was not asked again. An agent whose model calls are not traced may have recovered unseen.
-- inputs: agents, counted, delegations
with recursive presumed as (select row_id, end_ns from agents where role = 'agent' and is_presumed),
steps as (
    select owner, row_id, is_model_call, end_ns, outcome, error_message
    from counted
    where (is_model_call or role = 'tool') and owner in (select row_id from presumed)
        and (outcome <> 'success' or row_id not in (select row_id from delegations where agent is not null))
    union all
    select child.parent, child.row_id, false, child.end_ns, child.outcome, child.error_message
    from agents as child
    join presumed as call on child.parent = call.row_id
    where child.role = 'agent' and child.start_ns + (child.end_ns - child.start_ns) // 2 < call.end_ns
),
last_steps as materialized (
    select
        owner as row_id,
        bool_or(is_model_call) as asks_model,
        unnest(arg_max(
            {'step': row_id, 'outcome': outcome, 'error_message': error_message},
            (coalesce(end_ns, 0), outcome = 'success', row_id)
        ))
    from steps
    group by owner
),
ended as (
    select row_id, outcome, error_message from last_steps where outcome = 'cancelled' or (outcome = 'failure' and asks_model)
    union all
    select above.row_id, ended.outcome, ended.error_message
    from last_steps as above
    join ended on above.step = ended.row_id
    where ended.outcome = 'cancelled' or above.asks_model
)
select * from ended
