-- The candidates for Now: the latest time before today, and every time from today on.
-- Kept apart from int_now so that a refresh need not read the data again as the clock moves.
with times as (
    select unnest([placed_at, picked_at, packed_at, shipped_at, delivered_at]) as moment
    from int_order_stages
    union all
    select unnest([last_ship_date, last_delivered_date]) from int_order_lines
    where has_own_dates
    union all
    select event_at from int_events
)

select max(moment) as moment
from times
where moment < (select today::timestamptz from today)
union
select moment
from times
where moment >= (select today::timestamptz from today)
order by moment
