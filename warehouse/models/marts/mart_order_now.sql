-- One row per order, with its client's Now.
-- model: per order, view
-- key: order_key
select
    order_key,
    now_at::timestamp as now_local
from stg_order_keys
inner join int_client_now using (client_key)
