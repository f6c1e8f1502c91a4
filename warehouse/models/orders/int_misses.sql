-- One row per order that missed: the reason that its file gives, and that of the first rule to fit.
-- model: per order, stored
-- key: order_key
with misses as (
    select
        order_key,
        -- That it left on time can explain a delay, but no shortfall and no early arrival.
        outcome in ('late', 'overdue') and ship_outcome in ('on_time', 'early') as has_left_on_time
    from int_order_verdicts
    where has_missed
),

by_rule as (
    select
        order_key,
        arg_min(miss_reason, reason_no) as rule_reason
    from misses
    inner join set_reasons
        on if(needs_leaving_on_time, has_left_on_time, state_pattern is not null)
    left join int_order_reason_states as states using (order_key, reason_no)
    where state_pattern is null or states.order_key is not null
    group by order_key
)

select
    order_key,
    order_keys.company_id,
    order_keys.order_id,
    order_keys.client_id,
    order_keys.is_first_client,
    if(lower(stg_orders.miss_reason) = 'unknown', null, stg_orders.miss_reason) as file_reason,
    rule_reason
from misses
inner join stg_order_keys as order_keys using (order_key)
inner join stg_orders using (order_key)
left join by_rule using (order_key)
