-- One row per order: its reason and party, to group and filter by.
-- model: per order, view
-- key: order_key
select
    order_key,
    coalesce(miss_reason, 'unknown') as miss_reason,
    coalesce(party, 'unknown') as party
from stg_order_keys
left join mart_miss_reasons using (order_key)
