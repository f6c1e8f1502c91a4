-- What is waiting now, and for how long in its stage.
select
    segment,
    stage,
    count(*) as orders,
    count(*) filter (is_overdue) as overdue_orders,
    median(age_hrs) as median_age_hrs,
    max(age_hrs) as max_age_hrs
from selected
group by segment, stage
