-- What to order.
select * from selected
where restock_score > 0
