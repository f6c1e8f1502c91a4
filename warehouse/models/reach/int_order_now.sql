-- view
-- One row per order, with its client's Now.
select
    order_key,
    now_at::timestamp as now_local
from int_order_keys
inner join int_client_now using (client_key)
