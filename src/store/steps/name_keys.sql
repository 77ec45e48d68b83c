-- One row per name of an agent or a tool in the changed traces, with its key: there are few, and a key is slow to make.
-- inputs: changed, internal.name_key
select name, internal.name_key(name) as key
from (select distinct unnest([label, spawned_agent]) as name from (select distinct label, spawned_agent from changed))
