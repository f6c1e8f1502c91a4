-- One row per order and state in which it left the plain path: a state that is no stage, or one
-- in which somebody intervened.
-- model: per order, stored
-- key: order_key, state
-- needs: src_order_events
select distinct
    order_key,
    client_id,
    state
from int_events
where (is_intervention or stage_no is null) and not is_cancellation
