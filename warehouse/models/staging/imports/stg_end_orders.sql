-- One row per order at either end of an import: its last time now, and its latest import.
-- That tells whether a later file has corrected the time that the import ended with.
-- model: per order, stored
-- key: order_key
with ends as materialized (
    select order_key, company_id, order_id
    from stg_order_keys
    semi join stg_import_times using (company_id, order_id)
),

imports as (
    select company_id, order_id, last_import from src_orders
    union all
    select company_id, order_id, last_import from src_order_lines
    union all
    select company_id, order_id, last_import from src_order_events
    where transition(lifecycle) = 'complete'
),

times as (
    select
        order_key,
        greatest(order_date, picked_at, packed_at, ship_date, delivered_date, put_away_at) as moment
    from stg_orders
    union all
    select order_key, greatest(ship_date, delivered_date, put_away_at) as moment from stg_lines
    where needs_shipping and not is_cancelled
    union all
    select order_key, event_at as moment
    from stg_events
    inner join ends using (company_id, order_id)
),

latest_imports as (
    select order_key, max(last_import) as latest_no
    from imports
    inner join ends using (company_id, order_id)
    group by order_key
),

last_times as (
    select order_key, max(moment) as last_at
    from times
    semi join ends using (order_key)
    group by order_key
)

select ends.*, latest_no, last_at
from ends
left join latest_imports using (order_key)
left join last_times using (order_key)
order by order_key
