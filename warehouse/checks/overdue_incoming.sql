-- warning: Incoming stock was due before the latest count, and is taken to come after the lead time
-- needs: src_stock_snapshot
select 'product ' || variant_id || ', due ' || expected_date as example
from int_deliveries
where delivery_kind = 'overdue'
