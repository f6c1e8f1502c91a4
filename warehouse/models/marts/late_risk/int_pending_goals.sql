-- One row per company and stage that its pending orders have been promised to reach.
-- model: global, stored
-- key: company_id, goal_no
-- needs: src_order_keys
select distinct
    company_id,
    goal_number(promise_basis) as goal_no
from int_order_verdicts
inner join stg_order_keys using (order_key)
where outcome = 'pending'
order by all
