-- One row per order and code in a file of codes.
-- model: per order, view
-- key: company_id, order_id, code
select
    company_id,
    order_id,
    upper(code) as code,
    discount_amount
from src_order_discount_codes
