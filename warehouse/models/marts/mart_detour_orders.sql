-- One row per order and exception step, with the order's outcome.
-- model: per order, view
-- key: order_key, state
select
    mart_detours.state,
    mart_order_outcomes.*
from mart_detours
inner join mart_order_outcomes on mart_detours.order_key = mart_order_outcomes.order_key
