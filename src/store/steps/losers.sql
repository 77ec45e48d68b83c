-- One row per revision that another of the same span outranks.
-- inputs: revisions
select place, row_id, is_hot
from revisions
where span_key in (select span_key from revisions group by span_key having count(*) > 1)
qualify row_number() over (
    partition by trace_id, span_id
    -- A resend ties on everything but the epoch, and so leaves the compacted row in place.
    order by stage desc, end_ns desc nulls last, modified_ms desc, is_retracted desc, size desc, row_id desc, epoch nulls last, place
) > 1
