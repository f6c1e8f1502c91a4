-- One row per client: the moment from which its promises have passed and its orders are waiting.
-- model: global, stored
-- key: client_key
with moments as (
    select feed_no, reached_at from int_file_reaches
    union all
    -- A database speaks for the moment at which it was last asked, even if nothing had changed.
    -- Of a source that has been removed, only the imports are left to tell.
    select feed_no, coalesce(pulled_at, added_at) as reached_at
    from int_feed_files
    inner join stg_files using (import_no)
    left join last_pulls using (pulled_from)
    where pulled_from is not null
),

reaches as (
    select feed_no, max(reached_at) as reached_at from moments
    group by feed_no
),

counts as (
    select
        if(organization_id = 'default', 'unknown', organization_id) as client_id,
        max(snapshot_date)::timestamptz as counted_at
    from int_stock_days
    group by all
)

select
    client_key,
    int_clients.company_id,
    client_id,
    feed_no,
    least(reaches.reached_at, known_until) as reached_at,
    coalesce(as_of, least(reaches.reached_at, known_until), counted_at, today_at) as now_at,
    coalesce(is_held_back, false) as is_held_back
from int_clients
inner join int_feeds using (client_key)
left join reaches using (feed_no)
left join int_source_limits using (client_key)
left join counts using (client_id)
cross join int_clock
order by client_key
