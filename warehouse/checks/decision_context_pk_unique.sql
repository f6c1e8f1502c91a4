-- error: A product at a location has several rows in decision_context for one day
-- needs: src_stock_snapshot
select 'product ' || variant_id || ' in shop ' || shop_id as example
from
    (
        select position_key from int_stock_context
        group by position_key, snapshot_date
        having count(*) > 1
    ) as repeated
inner join int_positions using (position_key)
