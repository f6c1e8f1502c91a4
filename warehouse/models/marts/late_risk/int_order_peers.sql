-- One row per order and goal that pending orders of its company have: who it is comparable to.
-- Shipping depends on the site, and delivery on the carrier and the destination.
-- model: per order, view
-- key: order_key, goal_no
select
    order_key,
    goal_no,
    if(goal_no = stage_number('shipped'), site_id, carrier || '/' || dest_region)
    || '/' || service_level as peers
from mart_order_dimensions
inner join int_pending_goals using (company_id)
