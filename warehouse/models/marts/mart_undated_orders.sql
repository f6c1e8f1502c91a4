-- One row per order in `orders` that has no date at all.
-- model: per order, view
-- key: order_key
select order_key from int_order_verdicts
where due_date is null
