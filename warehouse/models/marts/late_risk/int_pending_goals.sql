-- One row per company and stage that its pending orders have been promised to reach.
-- model: global, stored
-- key: company_id, goal_no
select distinct
    company_id,
    goal_number(promise_basis) as goal_no
from mart_order_dimensions
where outcome = 'pending'
order by all
