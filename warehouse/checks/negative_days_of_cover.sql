-- warning: Days of supply are below zero
-- needs: src_stock_snapshot
select 'product ' || variant_id || ' in shop ' || shop_id as example
from int_stock_context
where days_of_cover < 0
