-- warning: Lines are waiting for their order, and are in no figure until it is added
-- model: per order
-- needs: src_order_lines
with return_orders as (
    select company_id, order_id from src_returns
    where is_among_orders and variant_id is null and quantity is null
)

select 'order ' || order_id as example
from src_order_lines
anti join src_orders using (company_id, order_id)
anti join return_orders using (company_id, order_id)
