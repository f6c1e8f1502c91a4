-- One row per finished stay of an order in a state. Cancelled orders are left out.
-- model: per order, view
-- key: none
select
    order_key,
    previous_state as state,
    int_steps.state as next_state,
    event_day as ended_on,
    stay_hrs as hours,
    hours_after(event_at, -stay_hrs) as entered_instant
from int_steps
where stay_hrs is not null
