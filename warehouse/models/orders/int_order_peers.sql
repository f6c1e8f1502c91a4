-- view
-- One row per order and goal that pending orders of its company have: who it is comparable to.
-- Shipping depends on the site, and delivery on the carrier and the destination.
with goals as (
    select distinct
        company_id,
        if(promise_basis = 'delivery', 5, 4) as goal_no
    from int_order_dimensions
    where outcome = 'pending'
)

select
    order_key,
    goal_no,
    if(goal_no = 4, site_id, carrier || '/' || dest_region) || '/' || service_level as peers
from int_order_dimensions
inner join goals using (company_id)
