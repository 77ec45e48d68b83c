-- One row per agent: how often it ran and how it fared.
-- inputs: internal.agent_stats_of, internal.graded_actors
create view agent_stats as
select * from internal.agent_stats_of('internal.graded_actors')
