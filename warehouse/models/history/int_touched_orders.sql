-- view
-- One row per order, not cancelled, that has an event of known origin.
select
    order_key,
    ordered_on,
    is_touched,
    ship_hrs,
    open_hrs,
    outcome
from int_order_times
inner join int_order_events using (order_key)
left join int_order_outcomes using (order_key)
where has_known_origin
