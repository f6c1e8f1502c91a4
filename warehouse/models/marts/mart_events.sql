-- One row per event, with its origin and with one spelling for each state.
-- model: per order, view
-- key: order_key, event_no
select
    order_key, event_no, event_day, state, message, user_id, origin, origin_basis, is_intervention,
    is_note, is_routine,
    event_at::timestamp as event_ts,
    unless_outlier(hours_until(started_at, event_at), 24, outlier_after is not null) as work_hrs,
    started_at as started_instant,
    columns('^kept_')
from int_events
left join int_outlier_orders using (order_key)
