-- One row per counted position and day with sales or returns.
select
    position_key,
    organization_id,
    local_day(sale_date) as sold_on,
    sum(quantity) as quantity,
    max(quantity) > 0 as has_sale
from src_sales
inner join int_positions using (organization_id, variant_id, shop_id)
group by all
