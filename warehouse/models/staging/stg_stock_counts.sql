-- One row per row of a stock count. Those of one position and day add up.
-- model: global, view
-- key: none
select
    organization_id,
    variant_id,
    shop_id,
    local_day(snapshot_date) as snapshot_date,
    current_stock_qty,
    committed_qty,
    on_order_qty,
    target_stock,
    days_of_supply,
    local_day(last_sale_date) as last_sale_date,
    brand_id,
    first_added_at,
    last_added_at,
    columns('^kept_')
from src_stock_snapshot
