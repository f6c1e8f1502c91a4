-- One row per order: how its promise to ship and its promise to deliver turned out.
-- model: per order, stored
-- key: order_key
select
    order_key,
    client_id,
    terms_key,
    bool_or(is_by_sla) as is_by_sla,
    max(overnight_sec) as overnight_sec,
    max(ship_promise) as ship_promise,
    outcome_of(max(if(ship_promise is null, null, severity(ship_outcome)))) as ship_outcome,
    min(missed_ship_day) as missed_ship_day,
    min(if(ship_outcome = 'overdue', missed_ship_day, null)) as overdue_ship_day,
    max(if(missed_ship_day is null, null, shipped_at::date - missed_ship_day)) as ship_days_late,
    min(if(ship_outcome = 'pending', ship_promise, null)) as next_ship_promise,
    bool_or(is_on_a_later_day(latest_ship_promise, first_ship_promise) and not has_sla)
        as is_ship_promise_moved,
    max(delivery_promise) as delivery_promise,
    outcome_of(
        max(if(delivery_promise is null, null, severity(delivery_outcome)))
    ) as delivery_outcome,
    min(missed_delivery_day) as missed_delivery_day,
    min(if(delivery_outcome = 'overdue', missed_delivery_day, null)) as overdue_delivery_day,
    max(if(missed_delivery_day is null, null, delivered_at::date - missed_delivery_day))
        as delivery_days_late,
    min(if(delivery_outcome = 'pending', delivery_promise, null)) as next_delivery_promise,
    bool_or(is_on_a_later_day(latest_delivery_promise, first_delivery_promise))
        as is_delivery_promise_moved,
    bool_or(
        if(
            grace_days = 0,
            false,
            is_past(shipped_at, with_night(ship_promise, overnight_sec))
            or is_past(delivered_at, delivery_promise)
        )
    ) as has_used_grace,
    count(coalesce(shipped_at, arrived_at)) > 0
    or max(status_stage_no) >= stage_number('shipped') as has_left
from int_judged_commitments
group by order_key, client_id, terms_key
