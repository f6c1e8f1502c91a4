-- One row per order: how its promise to ship and its promise to deliver turned out.
-- model: per order, stored
-- key: order_key
with judged as (
    select
        int_commitments.*,
        -- Of an order that left a list of open orders, nothing says how late it was.
        if(listed_until is null, now_at, null) as late_until,
        judge(
            if(needs_shipping, ship_promise, null), shipped_at,
            delivered_at is not null or status_stage_no >= stage_number('shipped'),
            is_shipping_recorded, now_at, listed_until
        ) as ship_outcome,
        judge(
            if(needs_shipping, delivery_promise, null), delivered_at,
            status_stage_no >= stage_number('delivered'), is_delivery_recorded, now_at, listed_until
        ) as delivery_outcome,
        if(ship_outcome in ('late', 'overdue'), ship_promise::date, null) as missed_ship_day,
        if(
            delivery_outcome in ('late', 'overdue'), delivery_promise::date, null
        ) as missed_delivery_day
    from int_commitments
    inner join int_client_now using (client_key)
)

select
    order_key,
    bool_or(is_by_sla) as is_by_sla,
    max(ship_promise) as ship_promise,
    outcome_of(max(if(ship_promise is null, null, severity(ship_outcome)))) as ship_outcome,
    min(missed_ship_day) as missed_ship_day,
    max(
        if(missed_ship_day is null, null, coalesce(shipped_at, late_until)::date - missed_ship_day)
    ) as ship_days_late,
    min(if(ship_outcome = 'pending', ship_promise, null)) as next_ship_promise,
    bool_or(ship_promise::date > first_ship_promise and not is_by_sla) as is_ship_promise_moved,
    max(delivery_promise) as delivery_promise,
    outcome_of(
        max(if(delivery_promise is null, null, severity(delivery_outcome)))
    ) as delivery_outcome,
    min(missed_delivery_day) as missed_delivery_day,
    max(if(
        missed_delivery_day is null,
        null,
        coalesce(delivered_at, late_until)::date - missed_delivery_day
    )) as delivery_days_late,
    min(if(delivery_outcome = 'pending', delivery_promise, null)) as next_delivery_promise,
    bool_or(delivery_promise::date > first_delivery_promise) as is_delivery_promise_moved,
    count(coalesce(shipped_at, delivered_at)) > 0
    or max(status_stage_no) >= stage_number('shipped') as has_left
from judged
group by order_key
