// The rules of `failureClusters` in SQL, for more runs than JavaScript should hold. A test keeps the two equal.
// `work` is the runs and nested calls to look at, and `times` and `faults` are the tables that the first two make.
import { IS_JUDGED } from "../../model/run.ts";
import { sqlText } from "../../text/escape.ts";
import { MOST_IDS } from "../evidence.ts";
import { INJECTED_BLOCK } from "../trust.ts";

/** One row per run whose time is known. Being stored tells it too, but not for runs that were stored in bulk. */
export const TIMES = `
  with stamps as materialized (select epoch_ms(timestamp) as ran_ms, epoch_ms(created_at) as stored_ms from work)
  select ran_ms as ms, false as is_stored from stamps where ran_ms is not null
  union all
  select stored_ms, true from stamps where ran_ms is null and stored_ms is not null group by all having count(*) = 1`;

/** One row per error. A run lists the errors of the agents below it too, and each counts for the call where it began. */
export const FAULTS = `
  with troubled as materialized (
    select
      run_key, id, trace_id, session_id, agent, is_nested, is_relayed, error_message, tool_errors,
      outcome = 'success' as has_recovered,
      outcome <> 'success' and ${IS_JUDGED} as has_failed,
      if(has_recovered, tools_used, null) as tools_used,
      epoch_ms(timestamp) as ran_ms,
      epoch_ms(created_at) as stored_ms,
      hash(coalesce(
        task_id, nullif(regexp_replace(task, ${sqlText(`\\s*${INJECTED_BLOCK.source}\\s*`)}, '', 'g'), ''), trace_id, run_key
      )) as task_key
    from work
    where error_message is not null or len(tool_errors) > 0 or has_failed
  ),
  causes as (select distinct trace_id from troubled where is_nested and has_failed and not is_relayed),
  listed as materialized (
    select * exclude (error_message), unnest(tool_errors, recursive := true), generate_subscripts(tool_errors, 1) as place
    from troubled
    union all by name
    select * exclude (error_message), error_message as text, len(tool_errors) + 1 as place
    from troubled
    anti join causes on is_relayed and troubled.trace_id = causes.trace_id
    where not list_contains([fault.text for fault in tool_errors], error_message)
  ),
  below as (
    select trace_id, hash(tool, text) as wording, count(*) as repeats from listed where is_nested and place <= len(tool_errors) group by all
  ),
  own as (
    from listed where is_nested
    union all
    select listed.*
    from listed
    left join below on listed.trace_id = below.trace_id and hash(tool, text) = wording
    where not is_nested
    qualify row_number() over (partition by hash(run_key, tool, text) order by place) > coalesce(repeats, 0)
  )
  select
    * exclude (tool_errors, tools_used, step, ran_ms, stored_ms),
    coalesce(ran_ms, if(stored_ms in (select ms from times where is_stored), stored_ms, null)) as ms,
    case
      when step is not null then tools_used[step + 2]
      when len([name for name in tools_used if name = tool]) <= len([fault for fault in tool_errors if fault.tool = tool]) + 1
        then tools_used[list_position(tools_used, tool) + 1]
    end as next_step
  from own
  where regexp_matches(text, '\\S')`;

export const TEXTS = "select text as name, hash(text)::varchar as hash, count(*) as count from faults group by text";

/** One row for each of the `$most` templates that most unsuccessful runs met. `$hashes` of texts match `$templates`. */
export const MODES = `
  with templates as (select unnest($hashes)::ubigint as text_hash, unnest($templates) as template),
  median as (select -quantile_disc(-ms, 0.5) as middle from times),
  firsts as materialized (
    from faults
    join templates on hash(text) = text_hash
    qualify row_number() over (partition by template, run_key order by place) = 1
  ),
  worst as (
    select
      template as id,
      count(*) as runs,
      count(distinct task_key) as tasks,
      count_if(has_failed) as failed_runs,
      count_if(has_recovered) as recovered_runs,
      [{name: each.key, count: each.value} for each in map_entries(histogram(next_step))] as next_steps,
      [{name: each.key, count: each.value} for each in map_entries(histogram(tool))] as tools,
      [{name: each.key, count: each.value} for each in map_entries(histogram(agent))] as agents,
      bool_and(is_nested) as is_nested,
      epoch_ms(min(ms)) as first_seen,
      epoch_ms(max(ms)) as last_seen,
      {earlier: count(if(ms < middle, 1, null)), later: count(if(ms >= middle, 1, null))} as met,
      arg_min({id: firsts.id, trace_id: trace_id, session_id: session_id}, run_key, ${MOST_IDS}) as samples
    from firsts, median
    group by template
    having failed_runs > 0
  )
  select *, (select {earlier: count_if(ms < middle), later: count_if(ms >= middle)} from times, median) as among
  from worst
  order by failed_runs desc, tasks desc, runs desc, id
  limit $most`;
