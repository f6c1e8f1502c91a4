-- One row per counted position and day with sales or returns.
-- model: global, stored
-- key: position_key, sold_on
-- needs: src_sales
select
    position_key,
    organization_id,
    sale_date as sold_on,
    sum(quantity) as quantity,
    max(quantity) > 0 as has_sale
from stg_sales
inner join int_positions using (organization_id, variant_id, shop_id)
group by all
