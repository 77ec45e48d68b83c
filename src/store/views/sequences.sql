-- One row per sequence of 2 to 6 consecutive agent calls or tool calls.
-- inputs: internal.grams, internal.sequences_of
create view sequences as
select * from internal.sequences_of('internal.grams')
