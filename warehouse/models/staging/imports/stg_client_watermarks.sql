-- One row per client within a company: how current its data is, and when its dates are outliers.
-- model: global, stored
-- key: client_key
-- needs: src_order_keys
with pulls as (
    select
        pulled_from,
        -- Of a source that has been removed, only the imports are left to tell.
        coalesce(any_value(pulled_at), max(added_at)) as last_pull_at,
        bool_or(is_active) as is_active,
        bool_or(is_stalled) as is_stalled
    from stg_imports
    left join last_pulls using (pulled_from)
    where pulled_from is not null
    group by pulled_from
),

moments as (
    select feed_no, watermark from stg_import_watermarks
    union all
    -- A database speaks for the moment at which it was last asked, even if nothing had changed.
    select feed_no, last_pull_at as watermark
    from stg_feed_imports
    inner join stg_imports using (import_no)
    inner join pulls using (pulled_from)
),

latest as (
    select feed_no, max(watermark) as watermark from moments
    group by feed_no
),

-- Beyond the last pull of the source that is furthest behind, an order that looks open may long
-- have shipped. A paused source sets no limit.
limits as (
    select
        feed_no,
        min(last_pull_at) as known_until,
        bool_or(is_stalled) as is_held_back
    from (select feed_no, unnest(sources) as pulled_from from stg_feeds) as sources
    inner join pulls using (pulled_from)
    where is_active
    group by feed_no
)

select
    client_key,
    company_id,
    client_id,
    least(latest.watermark, known_until) as watermark,
    coalesce(is_held_back, false) as is_held_back,
    outlier_before,
    outlier_after
from stg_feed_clients
left join latest using (feed_no)
left join limits using (feed_no)
left join stg_outlier_limits using (feed_no)
order by client_key
