-- One row per order of which a complete list of open orders no longer holds anything.
-- model: per order, view
-- key: order_key
select
    order_key,
    max(listed_until) as listed_until
from int_finished_items
where is_order_finished
group by order_key
