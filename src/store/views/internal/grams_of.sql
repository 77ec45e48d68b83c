-- One row per sequence of 2 to 6 steps in a table of steps. An occurrence succeeds when all its steps do, and
-- fails when one of them does. Steps of weight -1 give negative counts, which take back earlier ones.
-- Windows and groups are several times quicker on numbers, so a step is the hash of its name, with its lowest bit set
-- unless it succeeded, and the next bit set if it failed.
create macro internal.grams_of(lane_steps) as table
with coded as (
    select
        level, echo_of, weight, lane, turn, step,
        if(trace_id is null, lane, hash(trace_id)) as origin,
        (hash(step) >> 2) * 4 + case is_success when true then 0 when false then 3 else 1 end::ubigint as c1
    from query_table(lane_steps)
),
windows as (
    select
        level, echo_of, weight, origin, step, c1,
        lead(c1, 1) over in_lane as c2,
        lead(c1, 2) over in_lane as c3,
        lead(c1, 3) over in_lane as c4,
        lead(c1, 4) over in_lane as c5,
        lead(c1, 5) over in_lane as c6
    from coded
    window in_lane as (partition by lane order by turn)
),
names as (select c1 >> 2 as code, any_value(step) as name from windows group by all),
occurrences as (
    select level, echo_of, weight, origin, c1, c2, null as c3, null as c4, null as c5, null as c6, c1 | c2 as bits from windows where c2 is not null
    union all
    select level, echo_of, weight, origin, c1, c2, c3, null, null, null, c1 | c2 | c3 from windows where c3 is not null
    union all
    select level, echo_of, weight, origin, c1, c2, c3, c4, null, null, c1 | c2 | c3 | c4 from windows where c4 is not null
    union all
    select level, echo_of, weight, origin, c1, c2, c3, c4, c5, null, c1 | c2 | c3 | c4 | c5 from windows where c5 is not null
    union all
    select level, echo_of, weight, origin, c1, c2, c3, c4, c5, c6, c1 | c2 | c3 | c4 | c5 | c6 from windows where c6 is not null
),
totals as (
    select
        hash(level, echo_of, weight, c1 >> 2, c2 >> 2, c3 >> 2, c4 >> 2, c5 >> 2, c6 >> 2) as gram,
        any_value(level) as level,
        any_value(echo_of) as echo_of,
        any_value(weight) as sign,
        any_value(c1) as c1, any_value(c2) as c2, any_value(c3) as c3, any_value(c4) as c4, any_value(c5) as c5, any_value(c6) as c6,
        count(*) as occurrences,
        count(distinct origin) as traces,
        count_if(bits & 1 = 0)::bigint as successes,
        count_if(bits & 2 = 2)::bigint as failures
    from occurrences
    group by gram
)
select
    level,
    list_filter([n1.name, n2.name, n3.name, n4.name, n5.name, n6.name], lambda name: name is not null) as steps,
    echo_of,
    sign * occurrences as occurrences,
    sign * traces as traces,
    sign * successes as successes,
    sign * failures as failures
from totals
left join names as n1 on c1 >> 2 = n1.code
left join names as n2 on c2 >> 2 = n2.code
left join names as n3 on c3 >> 2 = n3.code
left join names as n4 on c4 >> 2 = n4.code
left join names as n5 on c5 >> 2 = n5.code
left join names as n6 on c6 >> 2 = n6.code
