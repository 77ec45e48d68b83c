-- One row per n-gram in a table of steps: each occurrence of 2 to 6 steps in a row. It succeeds when all its steps do, and
-- fails when one of them does. `steps` is a JSON list, and `origin` stands for the trace or the run record.
-- Windows are several times quicker on numbers, so a step is the hash of its name, with its lowest bit set unless it
-- succeeded, and the next bit set if it failed.
create macro internal.grams_of(lane_steps) as table
with coded as (
    select
        level, echo_of, version, lane, turn, step, start_time,
        if(trace_id is null, lane, hash(trace_id)) as origin,
        (hash(step) >> 2) * 4 + case is_success when true then 0 when false then 3 else 1 end::ubigint as c1
    from query_table(lane_steps)
),
windows as materialized (
    select
        level, echo_of, version, origin, step, start_time, c1,
        lead(c1, 1) over in_lane as c2, lead(start_time, 1) over in_lane as t2,
        lead(c1, 2) over in_lane as c3, lead(start_time, 2) over in_lane as t3,
        lead(c1, 3) over in_lane as c4, lead(start_time, 3) over in_lane as t4,
        lead(c1, 4) over in_lane as c5, lead(start_time, 4) over in_lane as t5,
        lead(c1, 5) over in_lane as c6, lead(start_time, 5) over in_lane as t6
    from coded
    window in_lane as (partition by lane order by turn)
),
names as (select c1 >> 2 as code, any_value(step) as name from windows group by all),
found as materialized (
    select
        level, echo_of, version, origin, start_time, c1, c2,
        if(steps >= 3, c3, null) as d3, if(steps >= 4, c4, null) as d4, if(steps >= 5, c5, null) as d5, if(steps = 6, c6, null) as d6,
        case steps when 2 then t2 when 3 then t3 when 4 then t4 when 5 then t5 else t6 end as last_start_time,
        hash(c1 >> 2, c2 >> 2, d3 >> 2, d4 >> 2, d5 >> 2, d6 >> 2) as gram,
        c1 | c2 | coalesce(d3, 0) | coalesce(d4, 0) | coalesce(d5, 0) | coalesce(d6, 0) as bits
    from (
        select *, unnest(range(2, 3 + (c3 is not null)::int + (c4 is not null)::int + (c5 is not null)::int + (c6 is not null)::int)) as steps
        from windows
        where c2 is not null
    )
),
spelled as (
    select gram, to_json(list_filter([n1.name, n2.name, n3.name, n4.name, n5.name, n6.name], lambda name: name is not null))::varchar as steps
    from (select gram, any_value(columns(['c1', 'c2', 'd3', 'd4', 'd5', 'd6'])) >> 2 from found group by gram) as codes(gram, c1, c2, c3, c4, c5, c6)
    left join names as n1 on c1 = n1.code
    left join names as n2 on c2 = n2.code
    left join names as n3 on c3 = n3.code
    left join names as n4 on c4 = n4.code
    left join names as n5 on c5 = n5.code
    left join names as n6 on c6 = n6.code
)
select
    version, level, spelled.steps, start_time, last_start_time, origin, echo_of,
    case when bits & 1 = 0 then true when bits & 2 = 2 then false end as is_success
from found
join spelled using (gram)
