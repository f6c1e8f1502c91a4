-- warning: Stock in a second unit of measure is on no list until its count gives units_per_uom
-- needs: src_stock_snapshot
select 'product ' || variant_id || ' in shop ' || shop_id || ' (' || uom || ')' as example
from int_latest_stock
where basis = 'other_unit'
