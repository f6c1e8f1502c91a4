-- Each step of each order, with the wait before it and the work in it.
select
    segment, company_id, order_id, step_no, state, previous_state,
    ended_instant::timestamp as event_ts,
    wait_hrs, work_hrs
from selected
inner join mart_order_numbers using (order_key)
