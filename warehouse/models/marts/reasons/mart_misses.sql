-- One row per order that missed: its reason, and which rates it counts against.
-- model: per order, view
-- key: order_key
select
    order_key,
    service.client_id,
    due_date,
    coalesce(miss_reason, 'unknown') as miss_reason,
    coalesce(party, 'unknown') as party,
    is_excused,
    outcome,
    is_otif
from mart_miss_reasons
inner join mart_service as service using (order_key)
