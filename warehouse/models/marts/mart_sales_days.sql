-- One row per counted position and day with sales, with the last day that sales are known for.
-- model: global, view
-- key: position_key, sold_on
select
    position_key,
    sold_on,
    quantity,
    last_day
from int_sales_days
inner join int_sales_spans using (organization_id)
