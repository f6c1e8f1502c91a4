-- warning: A forecast adds up to less than zero; it counts as no demand
-- needs: src_stock_snapshot
select 'product ' || variant_id || ' in shop ' || shop_id as example
from int_stock_context
where forecast_30d < 0
