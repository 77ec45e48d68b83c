-- One row per pair of agents and verdict, by the policy that was in force at the export.
select parent_agent, agent, parent_tier, tier, verdict, count(*) as calls, count_if(edge = 'handoff') as handoffs
from (
    select parent_agent, agent, parent_tier, tier, verdict, edge from agent_calls where verdict is not null
    union all
    select parent_agent, agent, parent_tier, tier, verdict, edge from untied_calls
)
group by all
