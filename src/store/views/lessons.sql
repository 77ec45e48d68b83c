-- One row per lesson, in its current state.
-- inputs: internal.documents
create view lessons as
select
    id,
    document ->> 'text' as text,
    (document -> 'tags')::varchar[] as tags,
    document ->> 'status' as status,
    document -> 'evidence' as evidence,
    document ->> 'origin' as origin,
    (document ->> 'pinned')::boolean as pinned,
    (document ->> 'confidence')::double as confidence,
    (document -> 'aliases')::varchar[] as aliases,
    document ->> 'reasoning' as reasoning,
    (document ->> 'created_at')::timestamp as created_at,
    (document ->> 'updated_at')::timestamp as updated_at
from internal.documents('lessons')
