-- One row per step of an order: the wait before it, and the work in it.
-- model: per order, view
-- key: order_key, step_no
select
    order_key, step_no, event_day, ordered_on, state, previous_state, is_last, origin, wait_hrs,
    work_hrs, user_id, overlaps_previous,
    event_at::timestamp as event_ts,
    began_at as began_instant,
    hours_after(began_at, -wait_hrs) as waiting_instant,
    columns('^kept_')
from int_steps
