-- warning: Returns name no stored order, so they count on their own date and in no order's refunds
-- needs: src_returns
select 'order ' || order_id as example
from stg_returns
where order_key is null
