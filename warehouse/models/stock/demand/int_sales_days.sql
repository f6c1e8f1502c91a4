-- One row per position and day with sales or returns. They were reported for the days from
-- `total_from` to `total_to` together, which is mostly that day alone.
-- model: global, stored
-- key: position_key, sold_on
-- needs: src_sales
select
    position_key,
    organization_id,
    sale_date as sold_on,
    sum(quantity) as quantity,
    max(quantity) > 0 as has_sale,
    min(total_from) as total_from,
    max(total_to) as total_to
from stg_sales
inner join int_positions using (organization_id, variant_id, shop_id)
group by all
