-- One row per proposal, in its current state.
-- inputs: internal.documents
create view proposals as
with documents as (
    select id, document, document -> '$.decisions[#-1]' as decision
    from internal.documents('proposals')
)
select
    id,
    document ->> 'kind' as kind,
    document ->> 'title' as title,
    document ->> 'status' as status,
    document -> 'evidence' as evidence,
    document ->> 'reasoning' as reasoning,
    document ->> 'origin' as origin,
    document -> 'changes' as changes,
    (document ->> 'created_at')::timestamp as created_at,
    (decision ->> 'at')::timestamp as decided_at,
    decision ->> 'by' as decided_by,
    decision ->> 'reason' as decision_reason
from documents
where (document ->> 'status') <> 'withdrawn'
