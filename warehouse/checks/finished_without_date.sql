-- warning: Most finished orders have a status and no date, so on time rests on the overdue ones
select 'order ' || order_id as example
from int_order_verdicts as verdicts
inner join int_order_stages as stages using (order_key, client_key)
inner join stg_order_keys using (order_key, client_key)
where promise_basis is not null and verdicts.needs_shipping
window client as (partition by client_key)
qualify
    outcome = 'unknown' and status_stage_no >= stage_number('shipped')
    and count(*) filter (outcome = 'overdue') over client > 0
    and count(*) filter (outcome = 'unknown') over client
    > count(*) filter (outcome in ('on_time', 'late', 'early')) over client
