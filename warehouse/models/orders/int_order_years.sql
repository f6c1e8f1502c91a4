-- One row: the years of the first and the last time of any order. It seldom changes, and so neither
-- does the calendar.
-- model: global, stored
-- key: one row
with spans as (
    select
        min(least(order_date, picked_at, packed_at, ship_date, delivered_date)) as first_at,
        max(greatest(order_date, picked_at, packed_at, ship_date, delivered_date)) as last_at
    from stg_orders
    union all
    select
        min(least(ship_date, delivered_date)) as first_at,
        max(greatest(ship_date, delivered_date)) as last_at
    from stg_lines
    union all
    select min(first_event_at) as first_at, max(last_event_at) as last_at from int_order_events
)

select
    year(min(first_at)) as first_year,
    year(max(last_at)) as last_year
from spans
