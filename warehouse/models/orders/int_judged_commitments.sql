-- One row per thing that is judged: how its promise to ship and its promise to deliver turned out.
-- model: per order, view
-- key: none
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
