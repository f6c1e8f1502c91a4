-- warning: Some events start after they end, so their start is passed over
-- model: per order
-- needs: src_order_events
select 'order ' || order_id as example
from int_events
inner join stg_order_keys using (order_key)
where starts_after_its_end
