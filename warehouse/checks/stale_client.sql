-- warning: Some clients' data ends over three days before the rest, while they have open orders
-- needs: src_order_keys
with open_orders as (
    select client_key from int_order_cycles
    where is_waiting
    union
    select client_key from int_order_verdicts
    where outcome in ('pending', 'overdue')
)

select
    concat_ws(
        ' ',
        if(client_id = 'unknown', 'orders without a client', 'client ' || client_id),
        'in ' || nullif(company_id, 'default'),
        '(up to ' || watermark::date || ')'
    ) as example
from int_client_now
semi join open_orders using (client_key)
where watermark + interval 3 days < (select max(watermark) from int_client_now)
