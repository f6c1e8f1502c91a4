-- One row per order that is not cancelled: how long it took, or has been waiting.
-- model: per order, view
-- key: order_key
select
    order_key,
    order_placed_at::date as ordered_on,
    coalesce(shipped_at, delivered_at)::date as left_on,
    placed_to_shipped_sec / 3600 as ship_hrs,
    placed_to_delivered_sec / 3600 as delivery_hrs,
    shipped_at is not null as is_shipped,
    if(waits_to_ship, hours_so_far(placed_instant, now_at, has_outlier_date), null) as open_hrs,
    placed_instant
from int_order_cycles
inner join int_client_now using (client_key)
where not is_cancelled and order_placed_at is not null
