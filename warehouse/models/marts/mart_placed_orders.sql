-- One row per order in `orders`, also a cancelled one: the day on which it was placed.
-- model: per order, view
-- key: order_key
select
    order_key,
    order_date::date as ordered_on,
    outcome = 'cancelled' as is_cancelled
from int_order_verdicts
