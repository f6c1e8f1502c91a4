-- One row per order: its number, to look it up by.
-- model: per order, view
-- key: order_key
select
    order_key,
    company_id,
    order_id,
    client_name
from mart_order_dimensions
