-- One row per event, in plain columns: the audit log.
-- model: per order, view, exported
-- key: order_key, event_no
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
    stg_order_keys.client_id
from int_events
inner join stg_order_keys using (order_key)
