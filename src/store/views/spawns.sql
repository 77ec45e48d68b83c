-- One row per pair of agents and verdict. The parent is null where the trace does not say who it was.
-- inputs: internal.spawn_calls
create view spawns as
select parent_agent, agent, parent_tier, tier, verdict, count(*) as calls, count(if(edge = 'handoff', 1, null)) as handoffs
from internal.spawn_calls
group by all
