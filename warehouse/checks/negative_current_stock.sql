-- warning: Stock is below zero; it counts as none
-- needs: src_stock_snapshot
select 'product ' || variant_id || ' in shop ' || shop_id as example
from int_stock_context
where current_stock < 0
