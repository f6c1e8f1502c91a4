-- One row per shop and day on which it was counted.
-- model: global, stored
-- key: organization_id, shop_id, snapshot_date
-- needs: src_stock_snapshot
select
    organization_id,
    shop_id,
    snapshot_date,
    bool_or(current_stock_qty = 0) as has_zero_rows,
    lead(snapshot_date) over in_turn as next_count,
    lead(has_zero_rows) over in_turn as next_has_zero_rows,
    snapshot_date > max(snapshot_date) over (partition by organization_id) - 90 as is_recent,
    next_count is null and is_recent as is_latest
from stg_stock_counts
group by organization_id, shop_id, snapshot_date
window in_turn as (partition by organization_id, shop_id order by snapshot_date)
order by organization_id, shop_id, snapshot_date
