-- warning: A stage is dated before the one it follows, so that time is left out of cycle times
-- model: per order
select 'order ' || order_id as example
from int_order_cycles
inner join stg_order_keys using (order_key)
where is_out_of_sequence and not is_cancelled
