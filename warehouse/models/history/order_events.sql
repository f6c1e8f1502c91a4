-- view
-- One row per event, in plain columns: the audit log.
select
    order_key,
    company_id,
    order_id,
    event_no,
    event_id,
    event_at::timestamp as event_ts,
    spelling as state,
    message,
    user_id,
    origin,
    origin_basis,
    is_note,
    is_intervention,
    int_order_keys.client_id
from int_events
inner join int_order_keys using (order_key)
