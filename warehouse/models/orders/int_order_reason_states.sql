-- One row per order and rule for a reason whose state or status the order has had.
-- model: per order, stored
-- key: order_key, reason_no
-- needs: int_reason_states
select order_key, reason_no
from int_events
inner join int_reason_states using (spelling)
union
select order_key, reason_no
from stg_statuses_so_far
inner join int_reason_states using (spelling)
order by all
