-- warning: Invoiced amounts name no stored order, so they are in no total until it comes
-- needs: src_own_amounts
select distinct 'order ' || order_id as example
from stg_order_amounts
anti join stg_order_keys using (company_id, order_id)
