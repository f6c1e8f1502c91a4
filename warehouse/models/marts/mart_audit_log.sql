-- One row per event, with its order's number and with one spelling for each state.
-- model: per order, view
-- key: order_key, event_no
select
    order_key,
    event_at::timestamp as event_ts,
    event_day,
    company_id,
    order_id,
    event_no,
    state,
    message,
    user_id,
    origin,
    origin_basis,
    is_note,
    is_intervention,
    columns('^kept_')
from int_events
inner join stg_order_keys using (order_key)
