-- The steps that recur within an order, and the time from their first end to their last.
select
    segment,
    state,
    count(*) as orders,
    sum(repeats)::bigint as repeats,
    sum(extra_hrs) as extra_hrs,
    median(selected.extra_hrs) as median_extra_hrs
from selected
group by segment, state
