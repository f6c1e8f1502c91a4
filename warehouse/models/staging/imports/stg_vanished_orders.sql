-- One row per order that its source no longer gives, while nobody has said what became of it.
-- model: global, view
-- key: company_id, order_id
select
    company_id,
    order_id
from src_vanished_orders
