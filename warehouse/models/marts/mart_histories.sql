-- One row per order with events: whether anybody intervened.
-- model: per order, view
-- key: order_key
select
    order_key,
    is_touched
from int_order_events
