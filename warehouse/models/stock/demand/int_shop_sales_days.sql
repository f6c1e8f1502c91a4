-- One row per shop and day for which there is any row of sales, even one of zero.
-- model: global, stored
-- key: organization_id, shop_id, sold_on
-- needs: src_sales
select distinct
    organization_id,
    shop_id,
    sale_date as sold_on
from stg_sales
order by all
