-- One row per delegation that the policy applies to: an agent call, or a tool call whose agent was never seen.
-- inputs: agent_calls, internal.untied_calls
create view internal.spawn_calls as
select * from agent_calls where verdict is not null
union all by name
select * from internal.untied_calls
