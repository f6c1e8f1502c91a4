-- One row per position that was ever counted in a shop with a recent count: what it has now.
-- `basis` is counted; or, if the shop's latest count lacks it, at_zero, carried or dropped.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with last_counts as (
    select
        position_key,
        max(snapshot_date) as snapshot_date,
        max(snapshot_date) filter (current_stock > 0) as last_in_stock_on
    from int_counts
    group by position_key
),

judged as (
    select
        counts.*,
        variant_id,
        shop_id,
        last_in_stock_on,
        shops.snapshot_date as plan_day,
        case
            when counts.is_latest then 'counted'
            when absences.position_key is not null and not shops.has_zero_rows then 'at_zero'
            when plan_day - counts.snapshot_date <= 90 then 'carried'
            else 'dropped'
        end as basis
    from int_counts as counts
    inner join last_counts using (position_key, snapshot_date)
    inner join int_positions using (position_key, organization_id)
    inner join int_shop_counts as shops using (organization_id, shop_id)
    left join int_absences as absences
        on counts.position_key = absences.position_key and absences.counted_again_on is null
    where shops.is_latest
)

select
    position_key, organization_id, variant_id, shop_id, plan_day, basis, last_in_stock_on,
    target_stock, last_sale_date, brand_id, on_order_qty,
    judged.snapshot_date as last_counted_on,
    if(basis = 'at_zero', plan_day, judged.snapshot_date) as snapshot_date,
    if(basis = 'at_zero', 0, judged.current_stock) as current_stock,
    if(basis = 'at_zero', null, judged.committed_qty) as committed_qty,
    if(basis = 'at_zero', null, judged.days_of_supply) as days_of_supply,
    if(
        judged.current_stock > 0,
        judged.current_stock / nullif(greatest(judged.days_of_supply, 0), 0),
        null
    ) as demand_by_days_of_supply
from judged
