-- One row per sale or return. Those of one position and day add up.
-- model: global, view
-- key: none
select
    organization_id,
    variant_id,
    shop_id,
    local_day(sale_date) as sale_date,
    quantity
from src_sales
where quantity is not null
