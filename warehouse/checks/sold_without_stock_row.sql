-- warning: Positions have sales and no row in any stock count, so they are on no list
-- needs: src_sales
select 'product ' || variant_id || ' in shop ' || shop_id as example
from (select distinct organization_id, variant_id, shop_id from stg_sales) as sold
anti join int_positions using (organization_id, variant_id, shop_id)
