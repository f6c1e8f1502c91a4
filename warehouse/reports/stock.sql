-- Positions by status. Stock is valued at cost.
select
    segment,
    status,
    count(*) as positions,
    sum(current_stock) as units,
    sum(stock_value) as stock_value,
    sum(restock_qty)::bigint as restock_qty
from selected
group by segment, status
