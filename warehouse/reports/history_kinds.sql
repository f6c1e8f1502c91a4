-- The histories, by their last event: of how many they record activities and not states,
-- and how many are of a client whose files tell of shipping or delivery.
select
    segment,
    count(*) as orders,
    count(*) filter (has_activities) as activity_orders,
    count(*) filter (can_ship) as staged_orders
from selected
group by segment
