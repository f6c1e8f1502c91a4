-- warning: Products have sales at a location and no row in its counts, so they are on no list
-- needs: src_sales
select 'product ' || variant_id || ' in shop ' || shop_id as example
from (select distinct organization_id, variant_id, shop_id from stg_sales) as sold
anti join int_positions using (organization_id, variant_id, shop_id)
