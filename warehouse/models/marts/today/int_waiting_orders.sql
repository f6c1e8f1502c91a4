-- One row per order that is waiting: the few rows of int_order_cycles that lists of Now need.
-- model: per order, stored
-- key: order_key
select
    order_key,
    cycles.client_id,
    cycles.client_key,
    stage_no,
    stage_instant,
    has_outlier_date,
    coalesce('overdue' in (ship_outcome, delivery_outcome), false) as is_overdue
from int_order_cycles as cycles
left join int_order_verdicts using (order_key)
where is_waiting
