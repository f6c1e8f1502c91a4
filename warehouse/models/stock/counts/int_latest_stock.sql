-- One row per position that was ever counted in a shop with a recent count: what it has now.
-- `basis` is counted; or, if the shop's latest count lacks it, at_zero, carried or dropped. It is
-- other_unit if no factor turns its unit of measure into the one that its product has elsewhere. A
-- position that is planned without a count has a row too, as uncounted.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with last_counts as (
    select
        position_key,
        max(snapshot_date) as snapshot_date,
        max(snapshot_date) filter (sellable_stock > 0) as last_in_stock_on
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
),

compared as (
    select
        *,
        basis in ('counted', 'carried') as is_in_use,
        is_in_use
        and (first_uom <> 'unit' or last_uom <> 'unit')
        and min(first_uom) filter (is_in_use) over product
        <> max(last_uom) filter (is_in_use) over product as lacks_factor
    from judged
    window product as (partition by organization_id, variant_id)
)

select
    position_key, organization_id, variant_id, shop_id, plan_day, last_in_stock_on,
    target_stock, last_sale_date, brand_id, on_order_qty,
    if(lacks_factor, 'other_unit', compared.basis) as basis,
    coalesce(nullif(first_uom, 'unit'), last_uom) as uom,
    compared.snapshot_date as last_counted_on,
    if(compared.basis = 'at_zero', plan_day, compared.snapshot_date) as snapshot_date,
    if(compared.basis = 'at_zero', 0, compared.current_stock) as current_stock,
    if(compared.basis = 'at_zero', 0, compared.sellable_stock) as sellable_stock,
    if(compared.basis = 'at_zero', 0, greatest(compared.unavailable_qty, 0)) as unavailable_qty,
    if(compared.basis = 'at_zero', 0, compared.expired_qty) as expired_qty,
    if(compared.basis = 'at_zero', null, compared.committed_qty) as committed_qty,
    if(compared.basis = 'at_zero', null, compared.days_of_supply) as days_of_supply,
    -- The source's days of supply are taken to be those of the stock that it has not blocked.
    if(
        compared.current_stock > compared.unavailable_qty,
        (compared.current_stock - compared.unavailable_qty)
        / nullif(greatest(compared.days_of_supply, 0), 0),
        null
    ) as demand_by_days_of_supply
from compared
union all by name
select
    position_key, organization_id, variant_id, shop_id, plan_day,
    'uncounted' as basis,
    plan_day as snapshot_date,
    0 as current_stock,
    0 as sellable_stock,
    0 as unavailable_qty,
    0 as expired_qty
from int_uncounted_positions
inner join int_positions using (organization_id, variant_id, shop_id)
