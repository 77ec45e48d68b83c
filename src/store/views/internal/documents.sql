-- One row per document in a topic of the journal, at its latest version. Of racing lines the first counts.
-- inputs: internal.journal_file
create macro internal.documents(wanted_topic) as table
with lines as (
    select unnest(parts) as line, generate_subscripts(parts, 1) as line_number
    from (select string_split(content, chr(10)) as parts from internal.journal_file(wanted_topic))
),
revisions as (
    select try_cast(line as json) as revision, line_number from lines
)
select revision ->> 'id' as id, revision -> 'document' as document
from revisions
where (revision ->> 'id') is not null
qualify row_number() over (partition by revision ->> 'id' order by (revision ->> 'version')::int desc, line_number) = 1
