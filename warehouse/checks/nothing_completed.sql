-- warning: Orders have only starts, schedules or aborts, so they are in no figure until a step ends
-- model: per order
-- needs: src_order_events
select 'order ' || order_id as example
from stg_order_keys
anti join int_order_events using (order_key)
where not is_in_orders
