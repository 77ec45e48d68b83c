-- One row per tool call or model call.
-- inputs: internal.stored_calls, internal.transcribed_sessions
create view internal.actions as
select call.*
from internal.stored_calls as call
left join internal.transcribed_sessions using (echo_of)
where is_transcribed is null
