-- One row per order: its path, to group and filter by.
-- model: per order, view
-- key: order_key
select
    order_key,
    coalesce(path_id, 'unknown') as path_id,
    coalesce(path, 'unknown') as path
from stg_order_keys
left join int_order_paths using (order_key, client_id)
left join int_paths using (client_id, path_key)
