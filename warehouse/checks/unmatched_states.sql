-- warning: No status in a history means a stage. An admin can say which do under Settings
-- needs: src_order_events
select 'source system ' || company_id as example
from int_partition_histories
group by company_id
having not bool_or(has_matched_state)
