-- warning: Orders have a date far from all others. Correct it if it is mistyped
-- model: per order
select 'order ' || order_id || ' (' || outlier_day || ')' as example
from int_outlier_orders
inner join stg_order_keys using (order_key)
