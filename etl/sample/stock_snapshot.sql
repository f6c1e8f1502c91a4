with counts as (
    select
        *,
        case
            when is_lopsided and shop_id = 'Utrecht' then sold_since - quantity
            when is_lopsided and shop_id = 'Ghent' then ceil(240 * pace) + sold_since - quantity
            -- A delivery comes whenever a batch has been sold.
            else ceil(20 * pace) + ceil(45 * pace) - sold_so_far % ceil(45 * pace)
        end::integer as units,
        -- A few shelves have had damaged stock for a week.
        if(ago < 7 and chance(shelf, 'blocked') < 0.04, units // 3, 0) as damaged,
        -- The web shop counts full cases where it can.
        if(shop_id = 'Online' and units % 6 = 0 and damaged = 0, 6, 1) as factor
    from shelf_days
    where ago < 45
)

select
    'C01' as organization_id,
    sku(product_no) as variant_id,
    shop_id,
    on_day as snapshot_date,
    units // factor as current_stock_qty,
    if(factor = 1, 'each', 'case') as uom,
    factor as units_per_uom,
    if(ago < 3 and product_no = 7 and shop_id = 'Lille', 'Quarantine', 'Available') as stock_status,
    damaged as unavailable_qty,
    -- Two products are in dated lots.
    if(
        ago = 0 and product_no % 30 = 5, on_day + (60 * chance(shelf, 'expiry'))::integer - 10, null
    ) as expiry_date
from counts
order by on_day, shelf
