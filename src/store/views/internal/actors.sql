-- One row per agent call, and one of role `other` for each workflow or trace that stands for a run.
-- inputs: internal.stored_agents, internal.transcribed_sessions
create view internal.actors as
select call.*
from internal.stored_agents as call
left join internal.transcribed_sessions using (echo_of)
where is_transcribed is null
