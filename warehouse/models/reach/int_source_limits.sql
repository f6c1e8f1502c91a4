-- One row per client that has a source: the last pull of the one that is furthest behind.
-- Beyond it, an order that looks open may long have shipped. A paused source sets no limit.
-- model: global, stored
-- key: client_key
with sources as (
    select
        pulled_from,
        coalesce(any_value(pulled_at), max(added_at)) as last_pull_at,
        bool_or(is_stalled) as has_stalled
    from stg_files
    inner join last_pulls using (pulled_from)
    where is_active
    group by pulled_from
)

select
    client_key,
    min(last_pull_at) as known_until,
    bool_or(has_stalled) as is_held_back
from int_client_files
inner join stg_files using (import_no)
inner join sources using (pulled_from)
group by client_key
order by client_key
