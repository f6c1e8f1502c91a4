-- warning: Most finished orders have a status and no date, so on time rests on the overdue ones
-- needs: src_order_keys
with promised as not materialized (
    select order_key, client_key, outcome from int_order_verdicts
    where promise_basis is not null and needs_shipping
),

clients as (
    select client_key from promised
    group by client_key
    having
        count(*) filter (outcome = 'overdue') > 0
        and count(*) filter (outcome = 'unknown')
        > count(*) filter (outcome in ('on_time', 'late', 'early'))
)

select 'order ' || order_id as example
from promised
semi join clients using (client_key)
inner join int_order_stages using (order_key)
inner join stg_order_keys using (order_key)
where outcome = 'unknown' and status_stage_no >= stage_number('shipped')
