-- The time between neighbouring stages.
select
    segment,
    from_stage,
    to_stage,
    count(*) as orders,
    median(hours) as median_hrs,
    quantile_cont(hours, 0.9) as p90_hrs,
    sum(hours) as total_hrs,
    pct(total_hrs, sum(total_hrs) over (partition by segment)) as share_of_time_pct
from selected
group by segment, from_stage, to_stage
