-- view
-- One row per order and detour, with the order's outcome.
select
    int_detours.state,
    mart_order_outcomes.*
from int_detours
inner join mart_order_outcomes on int_detours.order_key = mart_order_outcomes.order_key
