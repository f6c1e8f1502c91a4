-- One row per order with a promise that is overdue or still to be kept: the most pressing such.
-- model: per order, stored
-- key: order_key
with promises as (
    select
        order_key,
        verdicts.client_id,
        verdicts.client_key,
        verdicts.outcome,
        verdicts.due_date,
        verdicts.next_promise_at as next_judged_promise,
        verdicts.ship_outcome,
        verdicts.delivery_outcome,
        overdue_ship_day,
        overdue_delivery_day,
        next_ship_promise,
        -- An SLA's day lasts into the next one where a night shift works it.
        grace_days + (overnight_sec > 0)::integer as spare_days,
        -- Where no file records deliveries, an order that has left needs nobody any more.
        if(is_delivery_recorded or not promises.has_left, next_delivery_promise, null)
            as next_delivery_promise
    from int_order_verdicts as verdicts
    inner join int_order_promises as promises using (order_key)
    inner join int_order_stages using (order_key)
    inner join int_client_terms on verdicts.terms_key = int_client_terms.terms_key
    where verdicts.outcome <> 'cancelled'
),

open_orders as (
    select
        *,
        'overdue' in (ship_outcome, delivery_outcome) as is_overdue,
        least(next_ship_promise, next_delivery_promise) as next_promise_at
    from promises
    where is_overdue or next_promise_at is not null
)

select
    order_key,
    open_orders.client_id,
    client_key,
    outcome,
    due_date,
    is_overdue,
    cycles.stage_no,
    case
        when ship_outcome = 'overdue' then 'ship'
        when delivery_outcome = 'overdue' then 'deliver'
        else if(next_promise_at = next_ship_promise, 'ship', 'deliver')
    end as next_step,
    case
        when ship_outcome = 'overdue' then overdue_ship_day
        when delivery_outcome = 'overdue' then overdue_delivery_day
        else next_promise_at::date
    end as needed_by,
    next_promise_at::date + spare_days as last_day,
    coalesce(next_judged_promise, next_promise_at)::date + spare_days as savable_until
from open_orders
left join (select order_key, stage_no from int_order_cycles) as cycles using (order_key)
