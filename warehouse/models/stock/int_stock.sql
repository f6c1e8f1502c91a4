-- One row per position and day counted, for the 90 days up to its organization's latest count.
-- model: global, stored
-- key: position_key, snapshot_date
with counted as (
    select
        position_key,
        organization_id,
        shop_id,
        snapshot_date as counted_on,
        round(sum(current_stock_qty), 6) as current_stock,
        round(sum(on_order_qty), 6) as on_order_qty,
        round(sum(target_stock), 6) as target_stock,
        round(min(days_of_supply), 4) as days_of_supply,
        max(last_sale_date) as last_sale_date,
        min(brand_id) as brand_id,
        min(first_added_at) as created_at,
        max(last_added_at) as updated_at
    from stg_stock_counts
    inner join int_positions using (organization_id, variant_id, shop_id)
    inner join (
        select organization_id, max(snapshot_date) as latest from int_stock_days
        group by all
    ) as organizations using (organization_id)
    where snapshot_date > latest - 90
    group by all
),

shops as (
    select
        organization_id,
        shop_id,
        max(counted_on) as latest
    from counted
    group by all
)

select
    counted.* exclude (shop_id, counted_on),
    counted_on as snapshot_date,
    counted_on = shops.latest as is_latest
from counted
inner join shops using (organization_id, shop_id)
