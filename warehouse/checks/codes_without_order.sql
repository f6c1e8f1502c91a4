-- warning: Discount codes are waiting for their order, and are in no figure until it is added
-- model: per order
-- needs: src_order_discount_codes
select 'order ' || order_id as example
from src_order_discount_codes
anti join src_orders using (company_id, order_id)
