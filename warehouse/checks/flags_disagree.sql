-- warning: The file's own on-time, in-full or OTIF flag disagrees with dates or quantities
select 'order ' || order_id as example
from int_order_outcomes
inner join int_order_keys using (order_key)
where disagrees_with_flags
