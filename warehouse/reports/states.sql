-- The time spent in each state of the history.
select
    segment,
    state,
    count(*) as stays,
    count(distinct order_key) as orders,
    median(hours) as median_hrs,
    quantile_cont(hours, 0.9) as p90_hrs,
    sum(hours) as total_hrs,
    pct(total_hrs, sum(total_hrs) over (partition by outer_segment)) as share_of_time_pct
from selected
group by segment, outer_segment, state
