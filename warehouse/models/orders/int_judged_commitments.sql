-- One row per thing that is judged: how its promise to ship and its promise to deliver turned out.
-- model: per order, view
-- key: none
with by_terms as (
    select
        int_commitments.*,
        grace_days,
        early_days,
        coalesce(if(promise = 'first', first_ship_promise, null), latest_ship_promise)
            as ship_promise,
        coalesce(if(promise = 'first', first_delivery_promise, null), latest_delivery_promise)
            as delivery_promise,
        has_sla and (promise = 'latest' or first_ship_promise is null) as is_by_sla
    from int_commitments
    inner join int_client_terms using (client_id)
)

select
    by_terms.*,
    -- Of an order that left a list of open orders, nothing says how late it was.
    if(listed_until is null, now_at, null) as late_until,
    if(needs_shipping, with_grace(ship_promise, grace_days), null) as ship_deadline,
    if(needs_shipping, with_grace(delivery_promise, grace_days), null) as delivery_deadline,
    judge(
        ship_deadline, shipped_at, is_too_early(shipped_at, ship_promise, early_days),
        delivered_at is not null or status_stage_no >= stage_number('shipped'),
        is_shipping_recorded, now_at, listed_until
    ) as ship_outcome,
    judge(
        delivery_deadline, delivered_at, is_too_early(delivered_at, delivery_promise, early_days),
        status_stage_no >= stage_number('delivered'), is_delivery_recorded, now_at, listed_until
    ) as delivery_outcome,
    if(is_not_on_time(ship_outcome), ship_promise::date, null) as missed_ship_day,
    if(is_not_on_time(delivery_outcome), delivery_promise::date, null) as missed_delivery_day
from by_terms
inner join int_client_now using (client_key)
