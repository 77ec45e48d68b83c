-- One row per call of any role.
-- inputs: internal.actions, internal.actors
create view internal.calls as
select * from internal.actors
union all by name
select * from internal.actions
