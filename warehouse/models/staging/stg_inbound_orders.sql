-- One row per inbound order: when Orderlens was first and last given it.
-- model: per order, stored
-- key: order_key
-- needs: src_inbound
select
    order_key,
    stg_order_keys.client_id,
    first_added_at,
    last_added_at
from src_orders
inner join stg_order_keys using (company_id, order_id)
