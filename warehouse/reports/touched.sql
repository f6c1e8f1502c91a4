-- Orders with an intervention beside those without. A comparison, and no proof of a cause.
select
    segment,
    is_touched,
    count(*) as orders,
    count(*) filter (is_judged(outcome)) as judged_orders,
    on_time_rate(outcome) as on_time_pct,
    count(ship_hrs) as shipped_orders,
    median(ship_hrs) as median_hrs
from selected
group by segment, is_touched
