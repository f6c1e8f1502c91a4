-- One row per order, not cancelled, that has an event of known origin.
-- model: per order, view
-- key: order_key
select
    order_key,
    ordered_on,
    is_touched,
    ship_hrs,
    open_hrs,
    placed_instant,
    outcome
from mart_order_times
inner join int_order_events using (order_key)
left join int_order_verdicts using (order_key)
where has_known_origin
