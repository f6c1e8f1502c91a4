-- One row per row of each organization's latest list of incoming stock.
-- model: global, view
-- key: none
select
    organization_id,
    variant_id,
    shop_id,
    po_id,
    quantity,
    local_day(expected_date) as expected_date,
    last_added_at as listed_at
from src_incoming_stock
