-- Positions by status. Stock is valued at cost.
select
    segment,
    status,
    count(*) as positions,
    sum(current_stock) as units,
    if(is_one_currency(currency, organization_id), sum(stock_value), null) as stock_value,
    sum(restock_qty)::bigint as restock_qty
from selected
group by segment, status
