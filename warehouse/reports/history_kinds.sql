-- How many orders have a history, and of how many it records activities and not states.
select
    segment,
    count(*) as orders,
    count(*) filter (has_activities) as activity_orders
from selected
group by segment
