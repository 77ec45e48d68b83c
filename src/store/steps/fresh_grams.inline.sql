-- Changes to the stored sequence counts.
with counted_steps as (select * from fresh_steps where not is_counted_late)
select * from internal.grams_of('counted_steps')
