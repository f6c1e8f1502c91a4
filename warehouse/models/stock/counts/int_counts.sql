-- One row per position and day counted, over all its sizes. A count `is_recent` within the 90 days
-- up to its organization's latest. Its `sellable_stock` is neither unavailable nor expired. If its
-- first and last unit of measure differ, its sums mean nothing.
-- model: global, stored
-- key: position_key, snapshot_date
-- needs: src_stock_snapshot
select
    position_key,
    organization_id,
    snapshot_date,
    is_recent,
    is_latest,
    round(sum(current_stock_qty), 6) as current_stock,
    round(least(sum(unavailable_qty), sum(greatest(current_stock_qty, 0))), 6) as unavailable_qty,
    round(sum(expired_qty), 6) as expired_qty,
    round(sum(current_stock_qty - unavailable_qty - expired_qty), 6) as sellable_stock,
    min(uom) filter (current_stock_qty <> 0) as first_uom,
    max(uom) filter (current_stock_qty <> 0) as last_uom,
    round(sum(committed_qty), 6) as committed_qty,
    round(sum(on_order_qty), 6) as on_order_qty,
    round(sum(target_stock), 6) as target_stock,
    round(min(days_of_supply), 4) as days_of_supply,
    max(last_sale_date) as last_sale_date,
    min(brand_id) as brand_id,
    min(first_added_at) as created_at,
    max(last_added_at) as updated_at
from stg_stock_counts
inner join int_positions using (organization_id, variant_id, shop_id)
inner join int_shop_counts using (organization_id, shop_id, snapshot_date)
group by all
