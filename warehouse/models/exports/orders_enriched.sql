-- One row per order in `orders`, with its client, site, dates and line totals.
-- model: per order, view, exported
-- key: order_key
select
    * exclude (
        outcome,
        ship_outcome,
        delivery_outcome,
        promise_basis,
        due_date,
        days_late,
        is_promise_moved,
        has_missed,
        miss_reason,
        party,
        is_excused
    )
from mart_order_outcomes
