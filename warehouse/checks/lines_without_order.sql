-- warning: Lines are waiting for their order, and are in no figure until it is added
-- model: per order
-- needs: src_order_lines
select 'order ' || order_id as example
from src_order_lines
anti join src_orders using (company_id, order_id)
anti join (select * from src_returns where is_among_orders) as returned using (company_id, order_id)
