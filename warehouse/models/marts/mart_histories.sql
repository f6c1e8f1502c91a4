-- One row per order with events: whether anybody intervened, and what kind they are.
-- model: per order, view
-- key: order_key
select
    order_key,
    is_touched,
    has_activities
from int_order_events
