-- One row per thing that is judged: how its promise to ship and its promise to deliver turned out.
-- model: per order, view
-- key: none
select
    int_deadlines.*,
    judge(
        ship_deadline, shipped_at, is_too_early(shipped_at, ship_promise, early_days),
        delivered_at is not null or status_stage_no >= stage_number('shipped'),
        is_shipping_recorded, list_contains(coming_deadlines, ship_deadline), listed_until
    ) as ship_outcome,
    list_contains(coming_deadlines, delivery_deadline) as is_delivery_ahead,
    if(is_awaited_until_due and is_delivery_ahead, null, delivered_at) as completed_at,
    if(
        is_closed_empty and delivery_deadline is not null and is_delivery_ahead is not true,
        'late',
        judge(
            delivery_deadline, completed_at,
            is_too_early(completed_at, delivery_promise, early_days),
            status_stage_no >= stage_number('delivered'), is_delivery_recorded, is_delivery_ahead,
            listed_until
        )
    ) as delivery_outcome,
    if(is_not_on_time(ship_outcome), ship_promise::date, null) as missed_ship_day,
    if(is_not_on_time(delivery_outcome), delivery_promise::date, null) as missed_delivery_day
from int_deadlines
left join int_coming_deadlines using (order_key)
