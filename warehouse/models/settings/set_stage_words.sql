-- One row per word that means a stage, cancelled or closed, in the order of the settings.
-- model: global, stored
-- key: none
with stages as (
    select unnest(map_entries((document -> 'stages')::map (varchar, varchar[]))) as entry
    from settings
)

select
    entry.key as meaning,
    plain_pattern(unnest(entry.value)) as pattern
from stages
