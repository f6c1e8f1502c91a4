-- error: Rows of decision_context lack their organization, day or aged-stock flag
-- needs: src_stock_snapshot
select 'product ' || variant_id as example
from int_stock_context
where organization_id is null or snapshot_date is null or aged_stock_flag is null
