-- The steps that people do, and the hours of work in them where their starts are known.
select
    segment,
    state,
    count(*) filter (origin = 'Manual') as manual_events,
    sum(work_hrs) filter (origin = 'Manual') as manual_hrs,
    count(work_hrs) filter (origin = 'Manual') as timed_events,
    rate(nullif(origin, 'Unknown') = 'Manual') as manual_pct
from selected
group by segment, state
having manual_events > 0
