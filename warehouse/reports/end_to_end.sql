-- How long orders took from their first start to their last end so far, and how alike they run.
select
    segment,
    count(*) as orders,
    count(end_to_end_hrs) as timed_orders,
    median(end_to_end_hrs) as median_end_to_end_hrs,
    quantile_cont(end_to_end_hrs, 0.9) as p90_end_to_end_hrs,
    count(distinct path_id) as paths,
    count(*) filter (has_rework) as reworked_orders,
    rate(has_rework) as rework_pct,
    on_time_rate(outcome) as on_time_pct,
    count(*) filter (is_judged(outcome)) as judged_orders
from selected
group by segment
