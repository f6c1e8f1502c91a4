-- error: An organization has stock and no row in decision_context
-- needs: src_stock_snapshot
select distinct 'organization ' || organization_id as example
from int_stock_days
anti join int_stock_context using (organization_id)
