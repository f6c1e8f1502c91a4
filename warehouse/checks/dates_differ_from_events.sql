-- warning: An order's own date is on another day than its history says; the order's own is used
-- model: per order
-- needs: src_order_events
select 'order ' || order_id as example
from int_order_stages
inner join stg_order_keys using (order_key)
where disagrees_with_events
