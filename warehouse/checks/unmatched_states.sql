-- warning: No state in a company's history means a stage. Say which do under Settings
-- needs: src_order_events
select 'company ' || company_id as example
from int_partition_histories
group by company_id
having not bool_or(has_matched_state)
