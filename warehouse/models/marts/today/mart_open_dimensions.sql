-- The rows of mart_order_dimensions for the orders that are open or waiting, so that a list of them
-- reads none of the finished ones.
-- model: per order, stored
-- key: order_key
with unfinished as (
    select order_key from int_open_orders
    union
    select order_key from int_waiting_orders
    union
    select order_key from int_order_verdicts
    where outcome = 'pending'
)

select * from mart_order_dimensions
semi join unfinished using (order_key)
order by order_key
