-- One row per system user, system message and routine state.
-- model: global, stored
-- key: none
select
    'user' as kind,
    lower(trim(unnest((document -> 'system_users')::varchar[]))) as pattern
from settings
union all
-- Any system user makes people of the others, and this one fits nobody.
select
    'user' as kind,
    null as pattern
from settings
where (document ->> 'users_are_people')::boolean
union all
select
    'message' as kind,
    plain_pattern(unnest((document -> 'system_messages')::varchar[])) as pattern
from settings
union all
select
    'state' as kind,
    plain_pattern(unnest((document -> 'routine_states')::varchar[])) as pattern
from settings
