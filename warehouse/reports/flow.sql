-- How often one step follows another, and the wait between them, over whole orders. An empty
-- `previous_state` is the start, and an empty `state` the end.
select
    segment,
    previous_state,
    state,
    measure(times) as times,
    measure(median_wait_hrs) as median_wait_hrs
from selected
group by segment, previous_state, state
union all
select
    segment,
    state as previous_state,
    null as state,
    measure(times) as times,
    null as median_wait_hrs
from selected
where is_last
group by segment, selected.state
